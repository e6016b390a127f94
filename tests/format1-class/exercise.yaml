title: A class stored in format 1
steps: [mean_x, mean_y, ss_x, sp, b, a]
due: 2027-03-04 17:00
