{% import "kit.typ" as kit %}
{% block style %}{% include "style.typ" %}{% endblock %}
#footer.update[{{ title }} · {{ student.name or student.id }}]
{% block header %}
#grid(
  columns: (1fr, auto), column-gutter: 5mm, align: bottom,
  [
    = {{ title }}
    {% if student.name %}*{{ student.name }}* #h(1em){% else %}Name #box(width: 55mm, stroke: (bottom: hair)) #h(1em){% endif %} ID *{{ student.id }}*
    #h(1fr) #small[{% if due %}Due {{ due }} · {% endif %}{{ total }}]
  ],
  {% if qr_code %}
  link({{ link|literal }}, stack(picture({{ qr_code.svg|literal }}, {{ qr_code.description|literal }}, width: 22mm), text(size: 8pt, box(width: 22mm, align(center)[Check your work])))),
  {% endif %}
)
#v(-0.5em)
#line(length: 100%, stroke: 0.8pt)
{% endblock %}
{% block instructions %}{% endblock %}
{% for problem in problems %}
{% set h = ("===" if problems|length > 1 else "==")|safe %}
{% if problems|length > 1 %}
{% if not loop.first %}#pagebreak(weak: true){% endif %}

== Problem {{ problem.number }}. {{ problem.title }}
{% endif %}
{% block story scoped %}
{% for paragraph in problem.story %}

{{ paragraph }}
{% endfor %}
{% endblock %}

{% block table scoped %}
{{ h }} Data and working table {% if problem.table_points %}#h(1fr) #small(text(weight: "regular")[{{ problem.table_points }}]){% endif %}

{% for columns in problem.tables %}
#block(breakable: {{ ("true" if problem.rows|length > 16 else "false")|safe }}, table(
  columns: (9mm, 21mm, 21mm, {% for column in columns %}{{ ("1.6fr" if column.id == "table_dxy" else "1fr")|safe }}, {% endfor %}), align: center + horizon, stroke: hair,
  inset: (x: 3pt, y: {{ ("4.5pt" if problem.rows|length > 12 else "6pt")|safe }}),
  table.header(
    table.hline(stroke: 0.8pt), small[Row],
    {% for variable in (problem.x, problem.y) %}
    [{% if variable.heading %}#text(size: 8.5pt, hyphenate: true)[{{ variable.heading }}] \ {% endif %}{{ variable.symbol }}],
    {% endfor %}
    {% for column in columns %}
    [#box[{{ column.heading }}]{% if column.label %} \ #small[{{ column.label }}]{% endif %}],
    {% endfor %}
    table.hline(stroke: 0.8pt),
  ),
  {% set blanks = ("[], " * columns|length)|safe %}
  {% for number, x, y in problem.rows %}
  small[{{ number }}], [{{ x }}], [{{ y }}], {{ blanks }}
  {% endfor %}
  table.hline(stroke: 0.8pt), small[Sum], [], [], {{ blanks }} table.hline(stroke: 0.8pt),
))
{% endfor %}
{% endblock %}

{% block plot scoped %}
#block(breakable: false, above: 1.3em)[
  {{ h }} Plot
  Mark each point. When you have the line, draw it in.
  #align(center, picture({{ problem.grid.svg|literal }}, {{ problem.grid.description|literal }}, width: 92%))
]
{% endblock %}

{{ h }} Steps
{% block rounding scoped %}
#block(fill: luma(243), inset: 7pt, width: 100%, sticky: true, breakable: false, text(size: 9.5pt)[*Rounding.* {{ problem.rounding }}{% if problem.settings %} *{{ problem.settings }}*{% endif %}])
{% endblock %}
{% block steps scoped %}
{% for step in problem.steps if step.kind != "column" %}
#block(breakable: false, width: 100%, stroke: (bottom: hair), inset: (y: 7pt), spacing: 0pt, grid(
  columns: (7mm, 1fr, auto), column-gutter: 2mm, align: (top, top, bottom + right),
  [*{{ step.number }}*],
  [
    {{ step.name }} #h(0.4em) #small[{{ step.points }}]
    {% if step.scratch %}
    #block(above: 9pt, par(leading: 9pt)[#small[On the way:] {% for formula in step.scratch %}#h(0.5em) #box[{{ formula }}] #h(0.5em) {% endfor %}])
    {% endif %}
    {% if step.formula %}
    #block(above: 9pt)[{{ step.formula }}]
    {% endif %}
    {% for letter, option in step.options %}
    #block(above: 6pt, grid(columns: (6mm, 1fr), [*{{ letter }}*], [{{ option }}]))
    {% endfor %}
    {% if step.kind == "decision" %}
    #block(above: 7pt, small[Write _reject_ or _do not reject_ the null hypothesis.])
    {% elif not step.options %}
    #v({{ ([5 + 5 * step.scratch|length, 28]|min if step.formula else 13)|safe }}mm)
    {% endif %}
  ],
  grid(columns: 2, column-gutter: 2mm, align: horizon, [{% if step.kind == "meaning" %}#small[letter]{% else %}{{ step.symbol }}{% endif %}], rect(width: {{ {"line": 60, "meaning": 14}.get(step.kind, 32)|safe }}mm, height: 8.5mm, stroke: 0.7pt)),
))
{% endfor %}
{% endblock %}
{% endfor %}
{% block lookup_tables %}
{% for lookup in lookup_tables %}

#block(breakable: {{ ("true" if lookup.rows|length > 32 else "false")|safe }}, above: 1.5em)[
  == {{ lookup.title }}
  #set text(size: 8.5pt)
  {{ kit.table(lookup.head + lookup.rows, head=lookup.head|length) }}
]
{% endfor %}
{% endblock %}
{% block footer %}{% endblock %}
