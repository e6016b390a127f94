# Education: from the means to the t of the slope.
title: Study time and quiz marks
story: "{{ n }} students noted how long they revised before a quiz. Does more revision go with a higher mark?"
x: {name: Study time, unit: hours, range: [1, 12]}
y: {name: Quiz mark, unit: points, range: [20, 100]}
n: 8
slope: [1.5, 6]
r2: [0.5, 0.95]
clean: line
steps: [mean_x, mean_y, ss_x, sp, b, a, r2, t_b]
decimals: 2
