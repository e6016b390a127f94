{## What is laid over a student's own PDF form: one page for each of theirs, and then whatever had no room. ##}
{% import "marks.typ" as marks with context %}
{% macro pt(length) %}{{ ("%.2fpt" % length)|safe }}{% endmacro %}
{% block style %}{% include "style.typ" %}{% endblock %}
{% include "margin.typ" %}
{{ marks.definitions() }}
#footer.update[{{ marks.whose() }}]
#let (gutter, note-width) = (16pt, {{ pt(margin - 32) }})
#let in-margin(body) = { set text(size: 8.5pt); set par(leading: 0.45em); body }
#let more = text(fill: soft, style: "italic")[More at the end.]
#let total = [
  {% block header %}
  Feedback for *{{ student.name or student.id }}*
  #line-of(text(size: 13pt)[{{ marks.total() }}])
  {% endblock %}
]
#let notices = [{% for notice in notices %}#notice[{{ notice }}]{% endfor %}]
#let sheets = (
{% for page in pages %}
  (width: {{ pt(page.size[0]) }}, height: {{ pt(page.size[1]) }}, typed: (
  {% for text, area in page.typed %}
    ({% for length in area %}{{ pt(length) }}, {% endfor %}[#{{ text|literal }}]),
  {% endfor %}
  ), notes: (
  {% if loop.first %}
    (key: "total", wanted: 0pt, foot: 0pt, slack: 32pt, forms: (total + notices, {% if notices %}total + line-of(more), {% endif %}).map(in-margin)),
  {% endif %}
  {% for note in page.notes %}
  {% set mark = note.mark %}
  {% set level = note.box.top + [note.box.height / 2, 12]|min %}
    {
      let head = grid(
        columns: (1fr, auto), column-gutter: 4pt,
        [{% if mark.number %}*{{ mark.number }}* #h(0.3em){{ mark.label }}{% if 0 < mark.answer|length <= 24 %}{{ ": " if mark.label else "" }}{{ mark.answer }}{% endif %}{% else %}Table: {{ mark.label }}{% endif %}],
        [#verdict({{ mark.style|literal }})[{{ mark.verdict }}] #h(0.3em) {{ mark.points }}],
      )
      let forms = (head + [{{ marks.remarks(mark) }}],)
      {% if mark.calculation %}
      forms.push(head + [{{ marks.remarks(mark, calculation=false) }}] + line-of(more))
      {% endif %}
      {% if mark.explanation or mark.right_answer or mark.comment %}
      forms.push(head + line-of(more))
      {% endif %}
      (
        key: {{ (note.problem ~ " " ~ mark.step)|literal }}, level: {{ pt(level) }}, wanted: {{ pt(level - 3) }}, foot: {{ pt(note.foot) }},
        {## The columns of a table all start level, so their notes need more play. ##}
        slack: {{ pt(32 if mark.number else 220) }}, colour: colour({{ mark.style|literal }}), forms: forms.map(in-margin),
      )
    },
  {% endfor %}
  )),
{% endfor %}
)
{## A long answer may not have fitted in its box, so it is printed at the end too. ##}
#let problems = (
{% for problem in problems %}
{% set index = loop.index0 %}
  (head: [
    {% if problems|length > 1 %}
    === Problem {{ loop.index }}. {{ problem.title }}
    {% endif %}
    {{ marks.data(problem) }}
  ], steps: (
  {% for mark in problem.marks %}
    (key: {{ (index ~ " " ~ mark.step)|literal }}, long: {{ ("true" if mark.number and mark.answer|length > 200 else "false")|safe }}, body: [{{ marks.step(mark) }}]),
  {% endfor %}
  )),
{% endfor %}
)
#context {
  let in-full = ()
  for sheet in sheets {
    let notes = arrange(sheet.notes, note-width, 30pt, sheet.height - 24pt)
    in-full += notes.filter(note => note.form == 0).map(note => note.key)
    page(width: sheet.width + {{ pt(margin) }}, height: sheet.height, margin: 0pt, header: none, footer: none, fill: none, {
      for typed in sheet.typed { entry(..typed) }
      place(dx: sheet.width, line(length: sheet.height, angle: 90deg, stroke: hair))
      for note in notes {
        if "level" in note {
          place(line(start: (sheet.width + 0.5pt, note.level), end: (sheet.width + gutter - 3pt, note.top + 3pt), stroke: 0.5pt + note.colour))
        }
        place(dx: sheet.width + gutter, dy: note.top, block(width: note-width, note.forms.at(note.form)))
      }
    })
  }
  let rest = if "total" not in in-full { notices }
  for problem in problems {
    let steps = problem.steps.filter(step => step.long or step.key not in in-full)
    if steps.len() > 0 { rest += problem.head + steps.map(step => step.body).join() }
  }
  if rest != none [
    == More on your work
    #rest
  ]
}
