# Business: a falling line in the form y = ax + b, so that a is the slope.
title: Age and price of used cars
story: >
  A dealer has {{ n }} used cars of one model for sale. The table gives the age and the asking price of each.
x: {name: Age, unit: years, range: [1, 11]}
y: {name: Price, unit: thousand euros, range: [3, 32]}
n: 7
slope: [-2.5, -1.1]
r2: [0.7, 0.96]
notation: ib
steps: [mean_x, mean_y, ss_x, sp, b, a, line, y_hat, meaning_b]
y_hat_at: [5]
