# Biology: x in hundreds, worked from raw sums as in A-level courses.
title: Altitude and plant species
story: >
  An ecologist counted the plant species in {{ n }} plots of the same size, at different heights on one mountain.
x: {name: Altitude, unit: m, range: [200, 1400], step: 100}
y: {name: Richness, unit: species, range: [6, 60]}
n: 7
slope: [-0.04, -0.012]
notation: a-level
steps: [sum_x, sum_y, sum_xx, sum_xy, ss_x, sp, b, a, line]
decimals: {b: 4}
