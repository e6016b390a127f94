# The data of the example in lesson 10 of the course text Quantitative approaches. Everyone gets the same numbers.
title: Food and size of dwarfs
story: >
  In a fairy-tale experiment, each of {{ n }} dwarfs was raised on a different ration of food. Does the ration predict
  how large a dwarf grows?
x: {name: Food}
y: {name: Size}
data:
  x: [8, 7, 6, 5, 4, 3, 2, 1, 0]
  y: [12, 10, 8, 11, 6, 7, 2, 3, 3]
notation: methods
steps: [ss_y, ss_x, sp, b, a, ssr, sse, r2, mse, f, f_crit, se_a, t_a, p_a, se_b, t_b, p_b]
