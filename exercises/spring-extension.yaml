# Engineering: y in tenths, with a table of residuals and a test of the intercept.
title: Load and length of a spring
story: >
  A technician hung {{ n }} different loads from a spring, and each time measured its length with a ruler.
x: {name: Load, unit: N, range: [1, 12]}
y: {name: Length, unit: cm, range: [4, 12], step: 0.1}
n: 6
slope: [0.25, 0.6]
r2: [0.88, 0.98]
table: [deviations, residuals]
steps: [mean_x, mean_y, ss_x, sp, b, a, sse, se_est, se_a, t_a, t_crit, decision_a]
decimals: 3
