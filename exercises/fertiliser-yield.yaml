# Biology: full inference, with an exact standard error and t.
title: Fertiliser and tomato yield
story: >
  A grower gave {{ n }} equal plots of tomatoes different amounts of fertiliser, and weighed each plot's crop at the
  end of the season.
x: {name: Fertiliser, unit: scoops, range: [0, 12]}
y: {name: Yield, unit: kg, range: [12, 70]}
n: [6, 9]
slope: [1, 4]
clean: t
steps: [mean_x, mean_y, ss_x, ss_y, sp, b, a, ssr, sse, r2, df, mse, se_b, t_b, t_crit, ci_b_low, ci_b_high, decision]
