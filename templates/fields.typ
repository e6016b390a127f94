{## The places on a PDF worksheet that can be typed in. Each is an empty link, which handfit turns into a field. ##}
{% set is_form = is_form|default(false) %}

{## Typst code for a field that covers the box or cell that it stands in. ##}
{% macro field(name, dx="0pt", dy="0pt", width="100%", height="100%") -%}
{% if is_form -%}
place(top + left, dx: {{ dx|safe }}, dy: {{ dy|safe }}, link({{ ("handfit:" ~ name)|literal }}, box(width: {{ width|safe }}, height: {{ height|safe }})))
{%- else %}[]{% endif %}
{%- endmacro %}

{## A step's box, with its field. ##}
{% macro answer_box(step, height="8.5mm") -%}
rect(width: {{ {"line": 60, "meaning": 14}.get(step.kind, 32)|safe }}mm, height: {{ height|safe }}, stroke: 0.7pt, inset: 0pt, {{ field(step.field) }})
{%- endmacro %}

{## The field of an empty table cell, whose inset is 3pt at the sides and `inset` above and below a line of digits. ##}
{% macro cell(name, inset) -%}
{{ field(name, dx="-3pt", dy="-" ~ inset, width="100% + 6pt", height="0.645em + 2 * " ~ inset) }}
{%- endmacro %}
