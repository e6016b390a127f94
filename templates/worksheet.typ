{% import "kit.typ" as kit with context %}
{% import "parts.typ" as parts with context %}
{% import "fields.typ" as fields with context %}
{% block style %}{% include "style.typ" %}{% endblock %}
{% if compact %}{% include "compact.typ" %}{% endif %}
#footer.update[{{ [title, student.name or student.id, version]|select|join(" · ") }}]
{% block header %}
#grid(
  columns: (1fr, auto), column-gutter: {{ (5 if qr_code else 0)|safe }}mm, align: bottom,
  [
    {% if version %}
    #grid(columns: (1fr, auto), column-gutter: 5mm, align: horizon, [= {{ title }}], rect(stroke: 1.2pt, inset: 6pt, text(size: 15pt, weight: "bold")[{{ version }}]))
    {% else %}
    = {{ title }}
    {% endif %}
    {% if not student.name %}#v(2mm){% endif %}

    {% if student.name %}*{{ student.name }}*{% else %}Name #box(width: 55mm, stroke: (bottom: hair), {{ fields.field(own_fields.name, dy="-13pt", height="13pt") }}){% endif %} #h(1em) ID {% if student.id %}*{{ student.id }}*{% else %}#box(width: 32mm, stroke: (bottom: hair), {{ fields.field(own_fields.id, dy="-13pt", height="13pt") }}){% endif %}

    #h(1fr) #small[{% if due %}Due {{ due }} · {% endif %}{{ total }}]
  ],
  {% if qr_code %}
  link({{ link|literal }}, stack(picture({{ qr_code.svg|literal }}, {{ qr_code.description|literal }}, width: 22mm), text(size: 8pt, box(width: 22mm, align(center)[Check your work])))),
  {% endif %}
)
#v({{ ("-0.1em" if compact else "-0.5em")|safe }})
#line(length: 100%, stroke: 0.8pt)
{% endblock %}
{% block instructions %}{% endblock %}

{% block rules %}
#text(size: 9.5pt)[{{ hand_in }}{% if rounding %} *Rounding.* {{ rounding }}{% endif %}]
{% endblock %}
{% for problem in problems %}
{% set h = ("===" if problems|length > 1 else "==")|safe %}
{% if problems|length > 1 %}
{% if not loop.first and not compact %}#pagebreak(weak: true){% endif %}

== Problem {{ problem.number }}. {{ problem.title }} #h(1fr) #small(text(weight: "regular")[{{ problem.points }}])
{% endif %}
{% block story scoped %}
{% for paragraph in problem.story %}

{{ paragraph }}
{% endfor %}
{% endblock %}

{% block givens scoped %}
{{ parts.givens(problem) }}
{% endblock %}
{% block table scoped %}
{% if problem.tables %}
{{ h }} Data and working table {% if problem.table_points %}#h(1fr) #small(text(weight: "regular")[{{ problem.table_points }}]){% endif %}

{% else %}
{{ parts.data(problem) }}
{% endif %}
{% set inset = "4.5pt" if compact or problem.rows|length > 12 else "6pt" %}
{% for columns in problem.tables %}
#block(breakable: {{ ("true" if problem.rows|length > 16 else "false")|safe }}, table(
  columns: (9mm, 21mm, 21mm, {% for column in columns %}{{ ("1.6fr" if column.id == "table_dxy" else "1fr")|safe }}, {% endfor %}), align: center + horizon, stroke: hair,
  inset: (x: 3pt, y: {{ inset|safe }}),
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
  {% for number, x, y in problem.rows %}
  small[{{ number }}], [{{ x }}], [{{ y }}], {% for column in columns %}{{ fields.cell(column.field ~ "-" ~ number, inset) }}, {% endfor %}

  {% endfor %}
  table.hline(stroke: 0.8pt), small[Sum],
  {% for column in [problem.x, problem.y] + columns %}{{ fields.cell(column.sum_field, inset) }}, {% endfor %}

  table.hline(stroke: 0.8pt),
))
{% endfor %}
{% endblock %}

{% block plot scoped %}
{{ parts.plots(problem) }}
{% if problem.grid %}
#block(breakable: false, above: 1.3em)[
  {{ h }} Plot
  Mark each point. When you have the line, draw it in.
  #align(center, picture({{ problem.grid.svg|literal }}, {{ problem.grid.description|literal }}, width: {{ ("64%" if compact else "92%")|safe }}))
]
{% endif %}
{% endblock %}

{% if not compact %}
{{ h }} Steps
{% endif %}
{% block settings scoped %}
{% for line in problem.notes %}
#block(sticky: true, breakable: false, spacing: {{ ("0.6em" if compact else "0.8em")|safe }})[#show regex("H[₀₁]: \\S+ \\S \\S+"): box; {{ line }}]
{% endfor %}
{% endblock %}
{% block rounding scoped %}
{% if problem.own_rounding and not compact %}
#block(fill: luma(243), inset: 7pt, width: 100%, sticky: true, breakable: false, text(size: 9.5pt)[*Rounding.* {{ problem.own_rounding }}])
{% elif problem.own_rounding %}
#block(sticky: true, spacing: 0.6em, text(size: 9.5pt)[*Rounding.* {{ problem.own_rounding }}])
{% endif %}
{% endblock %}
{% block steps scoped %}
{% if compact %}#block(sticky: true, above: 0.6em, below: 0pt, line(length: 100%, stroke: hair)){% endif %}

{% for step in problem.steps if step.kind != "column" %}
{% if not step.in_anova %}
{{ parts.step(step) }}
{% elif step.number == problem.anova.first %}
{{ parts.anova(problem) }}
{% endif %}
{% endfor %}
{% endblock %}
{% endfor %}
{% block lookup_tables %}
{% if compact and lookup_tables|length > 1 %}
{## Tables stand side by side where they fit. ##}
#v(1em)
#layout(page => {
  let (rows, used) = (((),), 0pt)
  for lookup in ({% for lookup in lookup_tables %}[{{ parts.lookup(lookup) }}], {% endfor %}) {
    let width = measure(lookup).width
    if used + width > page.width { rows.push(()); used = 0pt }
    rows.last().push(lookup)
    used += width + 5mm
  }
  for row in rows { block(above: 1em, grid(columns: row.len(), column-gutter: 5mm, ..row)) }
})
{% else %}
{% for lookup in lookup_tables %}
{{ parts.lookup(lookup) }}
{% endfor %}
{% endif %}
{% endblock %}
{% block footer %}{% endblock %}
