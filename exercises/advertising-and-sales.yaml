# Business: the whole calculation, in the notation of business statistics.
title: Advertising and sales
story: >
  A chain of bicycle shops ran a different number of local radio advertisements in each of {{ n }} towns, and counted
  the bicycles that it sold there in the following month.
x: {name: Advertising, unit: spots, range: [2, 16]}
y: {name: Sales, unit: bicycles, range: [25, 110]}
n: 8
slope: [1.5, 5]
r2: [0.45, 0.9]
notation: business
steps: [mean_x, mean_y, ss_x, ss_y, sp, r, b, a, ssr, sse, r2, mse, f, se_b, t_b, p_b]
