# A first problem set: fit three lines, and use them.
title: Fitting a line
notation: sociology
problems:
  - sleep-and-mood
  - schooling-and-income
  - use: used-car-prices
    steps: [b, a, line, y_hat]
    points: 2
