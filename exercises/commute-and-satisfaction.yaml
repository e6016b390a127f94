# Sociology: a test of the slope. About half of the class gets a significant one.
title: Commuting and life satisfaction
story: >
  {{ n }} workers gave the length of their journey to work, and rated their satisfaction with life from 0 to 50.
  Is there evidence that satisfaction changes with distance?
x: {name: Commute, unit: km, range: [2, 22]}
y: {name: Satisfaction, unit: points, range: [10, 48]}
n: 9
slope: [-1.4, -0.3]
r2: [0.15, 0.85]
significant: mixed
steps: [mean_x, mean_y, ss_x, ss_y, sp, b, sse, df, mse, se_b, t_b, t_crit, p_b, decision, meaning_p]
decimals: {se_b: 3}
