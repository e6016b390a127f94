{## Many worksheets, or many students' feedback, in one document. Each starts on the front of a leaf, with its own page numbers. ##}
#set page(paper: "{{ ('us-letter' if paper == 'letter' else 'a4')|safe }}")
{% for sheet in sheets %}
#pagebreak(weak: true, to: "odd")
#[
#counter(page).update(1)
{{ sheet|safe }}
]
{% endfor %}
