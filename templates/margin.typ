{## Set notes in a margin, each as near as may be to the height that it is `wanted` at. ##}
// The top of each note, moved as little as will keep them in order, apart, and on the page. Notes that touch move as one.
#let settle(notes, heights, top, bottom) = {
  let groups = ()
  for (note, height) in notes.zip(heights) {
    let group = (count: 1, wanted: note.wanted, height: height)
    let start(group) = calc.max(top, calc.min(group.wanted / group.count, bottom - group.height))
    while groups.len() > 0 and start(groups.last()) + groups.last().height > start(group) {
      let above = groups.pop()
      group = (
        count: above.count + group.count, height: above.height + group.height,
        wanted: above.wanted + group.wanted - group.count * above.height,
      )
    }
    groups.push(group + (start: start(group)))
  }
  let tops = ()
  for group in groups {
    let y = group.start
    for _ in range(group.count) { tops.push(y); y += heights.at(tops.len() - 1) }
  }
  tops
}

// Each note has `forms`, from the fullest to the briefest. While one lies more than its `slack` from its box, the
// note near it that can give up most room takes its next form. If the briefest overrun the page, the last are left out.
#let arrange(notes, width, top, bottom, gap: 7pt) = {
  let notes = notes.map(note => note + (
    form: 0, heights: note.forms.map(form => measure(block(width: width, form)).height + gap),
  ))
  while notes.map(note => note.heights.last()).sum(default: 0pt) > bottom - top { let _ = notes.pop() }
  while true {
    let heights = notes.map(note => note.heights.at(note.form))
    let tops = settle(notes, heights, top, bottom)
    let astray = range(notes.len()).filter(i => {
      let (note, y) = (notes.at(i), tops.at(i))
      y + heights.at(i) > bottom + 0.1pt or y > note.foot + note.slack or y + heights.at(i) < note.wanted - note.slack
    })
    let touches(i) = i > 0 and i < notes.len() and tops.at(i) < tops.at(i - 1) + heights.at(i - 1) + 0.1pt
    let near = ()
    for i in astray {
      if i in near { continue }
      while touches(i) { i -= 1 }
      near.push(i)
      while touches(i + 1) { i += 1; near.push(i) }
    }
    let saving(i) = heights.at(i) - notes.at(i).heights.at(notes.at(i).form + 1, default: heights.at(i))
    let can-shrink = near.filter(i => notes.at(i).heights.last() < heights.at(i))
    if can-shrink.len() == 0 { return notes.zip(tops).map(((note, y)) => note + (top: y)) }
    notes.at(can-shrink.sorted(key: saving).last()).form += 1
  }
}

// Text in a box of the form, in the largest type that shows all of it.
#let entry(left, top, width, height, body) = place(dx: left, dy: top, {
  let edge = calc.min(2.5pt, width / 5)
  let sized(size) = block(width: width - 2 * edge, text(size: size, fill: navy, par(leading: 0.4em, body)))
  let fits(size) = (
    measure(sized(size)).height <= height - edge
      and (body.text.contains(" ") or measure(text(size: size, body)).width <= width - 2 * edge or size <= 7pt)
  )
  let size = (11pt, 9.5pt, 8pt, 7pt, 6pt, 5pt).find(fits)
  block(
    width: width, height: height, inset: (x: edge, y: if height > 32pt { 4pt } else { 0pt }), clip: size == none,
    align(if height > 32pt or size == none { alignment.top } else { horizon }, sized(if size == none { 5pt } else { size })),
  )
})
