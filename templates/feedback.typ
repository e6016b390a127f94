{## One student's feedback. It has the values of feedback.html. ##}
{% import "marks.typ" as marks with context %}
{% block style %}{% include "style.typ" %}{% endblock %}
{% if compact %}{% include "compact.typ" %}{% endif %}
{{ marks.definitions() }}
#footer.update[{{ marks.whose() }}]
{% block header %}
= {{ title }}
#grid(
  columns: (1fr, auto), column-gutter: 5mm, align: bottom,
  [Feedback for {% if student.name %}*{{ student.name }}* #h(1em) {% endif %}#box[ID *{{ student.id }}*]],
  text(size: 1.15em)[{{ marks.total() }}],
)
#v({{ ("-0.1em" if compact else "-0.5em")|safe }})
#line(length: 100%, stroke: 0.8pt)
{% endblock %}
{% for notice in notices %}
#notice[{{ notice }}]
{% endfor %}
{% for problem in problems %}
{% if problems|length > 1 %}

== Problem {{ loop.index }}. {{ problem.title }}
{% endif %}
{% block data scoped %}
{{ marks.data(problem) }}
{% endblock %}
{% block steps scoped %}
{% for mark in problem.marks %}
{{ marks.step(mark) }}
{% endfor %}
{% endblock %}
{% endfor %}
{% block footer %}{% endblock %}
