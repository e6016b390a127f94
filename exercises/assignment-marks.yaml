# The data of the example in section 10.2.2 of Gatzeva, Simple Stats Tools. Everyone gets the same numbers.
title: Requirements met and assignment marks
story: >
  An assignment had three requirements. For {{ n }} students, the table gives how many of them were met, and the mark.
x: {name: Requirements met}
y: {name: Mark, unit: points}
data:
  x: [0, 1, 2, 3, 1, 1, 2, 2, 3, 3, 0]
  y: [10, 40, 70, 100, 30, 45, 55, 40, 85, 90, 5]
steps: [mean_x, mean_y, ss_x, ss_y, sp, b, a, y_hat]
y_hat_at: [0, 1, 2, 3]
decimals: {mean_x: 1, mean_y: 1}
