# A later problem set: a t test, an F test and a confidence interval.
title: Testing a slope
notation: sociology
problems:
  - commute-and-satisfaction
  - practice-and-reaction
  - use: fertiliser-yield
    steps: [b, mse, se_b, t_crit, ci_b_low, ci_b_high, decision]
