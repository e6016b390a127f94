title: Stored in format 1
due: 2027-03-04 17:00
timezone: Europe/Dublin
problems:
  - {steps: [mean_x, ss_x, sp, b, meaning_b]}
  - {data: {x: [1, 2, 3, 4, 5], y: [5, 4, 5, 4, 2]}, steps: [b, a], notation: ib}
