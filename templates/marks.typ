{## The parts that feedback.typ and marked_form.typ share. ##}
{% macro definitions() %}
#let (good, part, bad, accent) = ("#17633a", "#7a5200", "#a4262c", "#1c4f8f").map(rgb)
#let colours = (correct: good, carried: good, overridden: accent, imprecise: part, blank: part, unchecked: part)
#let colour(style) = colours.at(style, default: bad)
#let verdict(style, word) = text(weight: "bold", fill: colour(style), word)
#let notice(body) = block(fill: luma(243), inset: 0.55em, width: 100%, spacing: 0.6em, body)
#let line-of(body) = block(above: 0.6em, body)
// A step stays on one page, unless it is long.
#let step(long: false, number, question, mark, body) = block(
  breakable: long, width: 100%, stroke: (bottom: hair), inset: (y: {{ ("4pt" if compact else "6pt")|safe }}), spacing: 0pt,
  grid(columns: (7mm, 1fr, auto), column-gutter: (1mm, 4mm), strong(number), question, mark)
    + if body != [] { block(above: 0.6em, inset: (left: 8mm), body) },
)
{% endmacro %}

{% macro whose() %}{{ [title, student.name or student.id, "Feedback"]|select|join(" · ") }}{% endmacro %}

{% macro total() %}*{{ shown_score }} of {{ max_score|number }}*{{ after_score }}{% endmacro %}

{## What the right answers come from. ##}
{% macro data(problem) %}
{% for places in range(1, problem.data[0]|length if problem.data else 0)|batch(12) %}
#block(sticky: true, above: {{ ("0.9em" if loop.first else "4pt")|safe }}, below: {{ ("0.7em" if loop.last else "4pt")|safe }}, par(leading: 4pt, {
  let column(..cells) = box(table(stroke: hair, inset: (x: 5pt, y: 3.5pt), align: center, ..cells))
  column({% for row in problem.data %}emph({{ row[0]|literal }}), {% endfor %})
  {% for place in places %}
  column({% for row in problem.data %}{{ row[place]|literal }}, {% endfor %})
  {% endfor %}
}))
{% endfor %}
{% if problem.given %}
#block(sticky: true, above: 0.9em, below: 0.7em)[{{ problem.given_in_words }}]
{% endif %}
{% endmacro %}

{## The words on a step, each under the last. ##}
{% macro remarks(mark, calculation=true) -%}
{% if mark.explanation %}#line-of[{{ mark.explanation }}]{% endif %}
{% if mark.right_answer %}#line-of(text(fill: soft)[{{ mark.right_answer }}]){% endif %}
{% if calculation and mark.calculation %}#line-of(block(stroke: (left: hair), inset: (left: 6pt, y: 1pt), text(size: 0.9em, fill: soft)[_{{ mark.calculation[0] }}_{% for line in mark.calculation[1:] %} \ {{ line }}{% endfor %}])){% endif %}
{% if mark.comment %}#notice[{{ mark.comment }}]{% endif %}
{% endmacro %}

{% macro step(mark) %}
{% set apart = mark.answer|length > 60 or "\n" in mark.answer %}
{% set words = mark.answer ~ mark.explanation ~ mark.comment ~ mark.calculation|join %}
#step(
  long: {{ ("true" if words|length > 1200 or words.count("\n") > 12 else "false")|safe }}, [{{ mark.number or "" }}],
  [{{ mark.question }}{% if not apart %} #strong[{{ mark.answer }}]{% endif %}],
  [#verdict({{ mark.style|literal }})[{{ mark.verdict }}] #h(0.3em) {{ mark.points }}],
)[{% if apart %}#line-of(strong[{{ mark.answer }}]){% endif %}{{ remarks(mark) }}]
{% endmacro %}
