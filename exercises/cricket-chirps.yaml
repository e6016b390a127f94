# Biology: realistic data, with nothing promised to come out exact.
title: Temperature and cricket chirps
story: >
  On {{ n }} summer evenings a biologist read the air temperature and counted one cricket's chirps for a minute.
x: {name: Temperature, unit: °C, range: [13, 30]}
y: {name: Chirp rate, unit: per minute, range: [55, 200]}
n: 10
slope: [5.5, 8]
r2: [0.75, 0.95]
clean: none
steps: [mean_x, mean_y, ss_x, ss_y, sp, sd_x, sd_y, r, b, a, y_hat]
y_hat_at: [22]
