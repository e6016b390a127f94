{## The pieces that solution.jinja is built from, in Typst. ##}
{% macro start(title, subtitle, paper) %}
{% include "style.typ" %}
#footer.update[{{ title }} · {{ subtitle }}]
= {{ title }}
{{ subtitle }}
#v(-0.5em)
#line(length: 100%, stroke: 0.8pt)
{% endmacro %}
{% macro end() %}{% endmacro %}
{% macro heading(text, level) %}

{{ ("=" * level)|safe }} {{ text }}
{% endmacro %}
{% macro paragraph(text) %}

{{ text }}
{% endmacro %}
{% macro lead(name, text) %}

#block(sticky: true)[*{{ name }}.* {{ text }}]
{% endmacro %}
{% macro table(rows, head=1, total=false, words=false) %}
#block(breakable: {{ ("true" if rows|length > 20 else "false")|safe }}, {
  {% if words or rows[0]|length > 6 and rows[-1]|join|length > 60 %}set text(size: 8.5pt){% endif %}

  table(
    columns: {{ rows[0]|length|safe }}, stroke: none, inset: (x: {{ ("3.6pt" if rows[0]|length > 9 else "6pt")|safe }}, y: 3.5pt),
    align: (x, _) => horizon + if x == 0 or {{ ("true" if words else "false")|safe }} { left } else { right },
    table.header(table.hline(stroke: 0.8pt), {% for row in rows[:head] %}{% for cell in row %}[{{ cell }}], {% endfor %}{% endfor %}table.hline(stroke: hair)),
    {% for row in rows[head:] %}
    {% if total and loop.last %}table.hline(stroke: hair), {% endif %}{% for cell in row %}[{{ cell }}], {% endfor %}

    {% endfor %}
    table.hline(stroke: 0.8pt),
  )
})
{% endmacro %}
{% macro steps(steps) %}
{% for step in steps %}
#block(breakable: false, width: 100%, stroke: (bottom: hair), inset: (y: 7pt), spacing: 0pt, grid(
  columns: (42mm, 1fr), column-gutter: 3mm, align: horizon,
  [{% if step.asked %}{{ step.name }}{% else %}#small[{{ step.name }} (on the way)]{% endif %}],
  par(leading: 9pt)[{% for link in step.links %}{{ link }} {% endfor %}{{ step.note }}],
))
{% endfor %}
{% endmacro %}
{% macro figure(picture, stem) %}
#figure(picture({{ picture.svg|literal }}, {{ picture.description|literal }}, width: 85%), numbering: none, caption: small[{{ picture.description }}])
{% endmacro %}
{% macro code(text) %}
#block(fill: luma(245), inset: 6pt, width: 100%, breakable: false, raw({{ text|literal }}, block: true))
{% endmacro %}
