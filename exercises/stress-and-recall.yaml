# Psychology: a falling slope, by way of the correlation, in the notation of psychology textbooks.
title: Stress and word recall
story: >
  {{ n }} participants filled in a stress questionnaire, studied a list of 40 words, and then wrote down as many
  of the words as they could remember.
x: {name: Stress score, range: [4, 24]}
y: {name: Recall, unit: words, range: [5, 36]}
n: 8
slope: [-1.4, -0.4]
clean: r2
notation: psychology
steps: [mean_x, mean_y, ss_x, ss_y, sp, r, b, a, line, r2, meaning_b, meaning_r2]
