{## The parts of a problem that worksheets and solutions share, and the steps of a worksheet, in Typst. ##}
{% import "kit.typ" as kit with context %}
{% import "fields.typ" as fields with context %}
{% macro data(problem) %}
{% for numbers, xs, ys in problem.strips %}
#block(breakable: false, table(
  columns: ({{ ("43mm" if [problem.x.heading|length, problem.y.heading|length]|max > 22 else "auto")|safe }},) + (auto,) * {{ numbers|length|safe }}, stroke: hair, inset: (x: 5pt, y: 3.5pt),
  align: (x, _) => horizon + if x == 0 { left } else { center },
  small[Row], {% for number in numbers %}box(width: 4mm, small[{{ number }}]), {% endfor %}

  {% for variable, values in ((problem.x, xs), (problem.y, ys)) %}
  [{% if variable.heading %}{{ variable.heading }}, {% endif %}{{ variable.symbol }}], {% for value in values %}[{{ value }}], {% endfor %}

  {% endfor %}
))
{% endfor %}
{% endmacro %}

{% macro givens(problem) %}
{% for given in problem.givens %}
#block(breakable: false, width: 100%)[
  {% if given.title %}
  #block(below: 5pt, text(size: 9.5pt, weight: "bold")[{{ given.title }}])
  {% endif %}
  {% if given.text %}
  #block(stroke: (left: 1pt + soft), inset: (x: 8pt, y: 3pt), raw({{ given.text|literal }}, block: true))
  {% endif %}
  {% if given.table %}
  #set text(size: {{ ("8.5pt" if compact or given.table[0]|length > 6 else "9.5pt")|safe }})
  {{ kit.table(given.table, head=given.head) }}
  {% endif %}
  {% if given.statements %}
  #pad(x: 4mm, y: 2pt, par(leading: 8pt)[{% for statement, name in given.statements %}#box[{{ statement }}{% if name %} #small[({{ name }})]{% endif %}]#h(2em, weak: true) {% endfor %}])
  {% endif %}
]
{% endfor %}
{% endmacro %}

{% macro plots(problem) %}
{% if problem.plots %}
#align(center, stack(dir: ltr, spacing: 4%, {% for plot in problem.plots %}picture({{ plot.svg|literal }}, {{ plot.description|literal }}, width: {{ ("48%" if compact or loop.length > 1 else "66%")|safe }}), {% endfor %}))
{% endif %}
{% endmacro %}

{% macro lookup(lookup) %}
#block(breakable: {{ ("true" if lookup.rows|length > 32 else "false")|safe }}, above: {{ ("1em" if compact else "1.5em")|safe }})[
  == {{ lookup.title }}
  #set text(size: {{ ("8pt" if compact else "8.5pt")|safe }})
  {{ kit.table(lookup.head + lookup.rows, head=lookup.head|length) }}
]
{% endmacro %}

{## So many lines of room, in a box if they are the `answer` to a step. More than a page holds go on to the next. ##}
{% macro room(lines, answer=none) %}
{% if lines %}
#block(width: 100%, height: {{ (7 * lines)|safe }}mm, above: 5pt, breakable: true, stroke: {% if answer %}0.7pt, {{ fields.field(answer.field) }}{% else %}none{% endif %})
{% endif %}
{% endmacro %}

{% macro ruled(lines) %}#block(breakable: {{ ("true" if (lines or 0) > 20 else "false")|safe }}, width: 100%, stroke: (bottom: hair), inset: (y: {{ ("2.5pt" if compact else "7pt")|safe }}), spacing: 0pt, {{ caller() }}){% endmacro %}

{% macro formulas(heading, formulas) %}
#block(above: {{ ("5pt" if compact else "9pt")|safe }}, par(leading: {{ ("5pt" if compact else "9pt")|safe }})[#small[{{ heading }}] {% for formula in formulas %}#h(0.5em) #box[{{ formula }}] #h(0.5em) {% endfor %}])
{% endmacro %}

{% macro step(step) %}
{% call ruled(step.room) %}grid(
  columns: (7mm, 1fr, auto), column-gutter: 2mm, align: (top, top, bottom + right),
  {% if compact %}
  grid.cell(colspan: 2, align: horizon, inset: (y: 2pt), par(hanging-indent: 7mm)[#box(width: 7mm)[*{{ step.number }}*]{{ step.name }} #h(0.4em) #box(small[{{ step.points }}]){% if step.formula %} #h(1em) {{ step.formula }}{% elif step.kind == "decision" %} #h(1em) #small[Write _reject_ or _do not reject_ the null hypothesis.]{% endif %}] + pad(left: 7mm)[
  {% else %}
  [*{{ step.number }}*],
  [
    {{ step.name }} #h(0.4em) #box(small[{{ step.points }}])
  {% endif %}
    {% if step.scratch %}{{ formulas("On the way:", step.scratch) }}{% endif %}
    {% if step.formula and not compact %}
    #block(above: 9pt)[{{ step.formula }}]
    {% endif %}
    {% for letter, option in step.options %}
    {% set tick = fields.field(step.ticks[letter], dx="-13pt", dy="-1pt", width="9pt", height="9pt") %}
    #block(above: {{ ("4.5pt" if compact else "6pt")|safe }}, grid(columns: (6mm, 1fr), [#{{ tick }};*{{ letter }}*], [{{ option }}]))
    {% endfor %}
    {% if step.kind == "decision" and not compact %}
    #block(above: 7pt, small[Write _reject_ or _do not reject_ the null hypothesis.])
    {% endif %}
    {% if step.room is none %}
    #v({{ ([5 + 5 * step.scratch|length, 28]|min if step.formula else 13)|safe }}mm)
    {% else %}
    {{ room(step.room, step if step.kind == "by_hand" else none) }}
    {% endif %}
  ]{{ ")"|safe if compact else ""|safe }},
  {% if step.kind != "by_hand" %}
  grid(columns: 2, column-gutter: 2mm, align: horizon, [{% if step.kind == "meaning" %}#small[letter]{% else %}{{ step.symbol }}{% endif %}], {{ fields.answer_box(step, "7mm" if compact else "8.5mm") }}),
  {% endif %}
){% endcall %}

{% endmacro %}

{% macro anova(problem) %}
{% set anova = problem.anova %}
{% call ruled(anova.room) %}[
  {% if compact %}#v(2pt){% endif %}

  #box(width: {{ ("7mm" if compact else "9mm")|safe if anova.steps|length == 1 else "auto"|safe }}, inset: (right: 2mm))[*{{ anova.numbers }}*]{{ anova.name }} #h(0.4em) #box(small[{{ anova.points }}])
  #pad(left: {{ ("7mm" if compact else "9mm")|safe }})[
    {% if anova.scratch %}{{ formulas("On the way:", anova.scratch) }}{% endif %}
    {% if anova.formulas %}{{ formulas("", anova.formulas) }}{% endif %}
    #block(above: 7pt, table(
      columns: (auto,) + (1fr,) * {{ (anova.head|length - 1)|safe }}, stroke: hair, inset: (x: 5pt, y: 3pt),
      rows: (auto, {{ ("9mm" if compact else "11mm")|safe }}), align: (x, _) => horizon + if x == 0 { left } else { center },
      table.header({% for heading in anova.head %}[{{ heading }}], {% endfor %}),
      {% for source, cells in anova.rows %}
      [{{ source }}],
      {% for cell in cells %}
      {% if cell.step %}
      table.cell(stroke: 0.8pt + black, align: top + left, inset: 2.5pt, {{ fields.field(cell.step.field, dy="9pt", height="100% - 7pt") }} + text(size: 7.5pt)[#show math.equation: set text(size: 7.5pt); *{{ cell.step.number }}* {{ cell.step.symbol }}]),
      {% elif cell.given %}
      [{{ problem.given[cell.given] }}],
      {% elif cell.elsewhere %}
      small[step {{ cell.elsewhere }}],
      {% else %}
      table.cell(fill: luma(240))[],
      {% endif %}
      {% endfor %}
      {% endfor %}
    ))
    {{ room(anova.room) }}
  ]
  #v(2pt)
]{% endcall %}

{% endmacro %}
