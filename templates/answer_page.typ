{## Follows an instructor's own worksheet, with a box for each answer that has no field there. ##}
{% import "fields.typ" as fields with context %}

#pagebreak(weak: true)
== Answers to type
If you hand in this PDF, type your answers here.

#grid(
  columns: (1fr, auto), column-gutter: 4mm, row-gutter: 3mm, align: (horizon + left, horizon + right),
  {% for box in boxes %}
  [{{ box.description }}], {{ fields.answer_box(box) }},
  {% endfor %}
)
