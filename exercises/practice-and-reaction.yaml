# Psychology: the analysis of variance, with y in tens.
title: Practice and reaction time
story: >
  {{ n }} people practised a sorting task for different numbers of sessions. Their mean reaction time was then
  measured. Does practice account for a significant part of the variation?
x: {name: Practice, unit: sessions, range: [1, 12]}
y: {name: Reaction time, unit: ms, range: [300, 800], step: 10}
n: 7
slope: [-35, -10]
r2: [0.3, 0.95]
notation: psychology
steps: [ss_x, ss_y, sp, b, ssr, sse, df, msr, mse, f, f_crit, decision_f]
