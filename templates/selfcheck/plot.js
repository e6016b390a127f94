// The data, with the student's own line over it.
function drawPlot(figure, data, axes, line) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [52, 348, 10, 228];
  const svg = $("svg", figure);
  const add = (parent, tag, attributes, text = "") => {
    const node = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return node;
  };
  const share = (axis, value) => (value - axis.low) / (axis.high - axis.low);
  const across = (part) => LEFT + part * (RIGHT - LEFT);
  const up = (part) => BOTTOM - part * (BOTTOM - TOP);
  const [x, y] = axes;
  svg.replaceChildren();
  for (const [at, label] of x.ticks) {
    add(svg, "path", { d: `M${across(at / 1000)} ${TOP}V${BOTTOM}`, stroke: "#ddd" });
    add(svg, "text", { x: across(at / 1000), y: BOTTOM + 15 }, label);
  }
  for (const [at, label] of y.ticks) {
    add(svg, "path", { d: `M${LEFT} ${up(at / 1000)}H${RIGHT}`, stroke: "#ddd" });
    add(svg, "text", { x: LEFT - 5, y: up(at / 1000) + 4, "text-anchor": "end" }, label);
  }
  add(svg, "path", { d: `M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}`, stroke: "#000", fill: "none" });
  add(svg, "text", { x: across(0.5), y: 263 }, x.name);
  add(svg, "text", { transform: `translate(12 ${up(0.5)}) rotate(-90)` }, y.name);
  let words = "Your data. Type your slope and intercept to see your line.";
  if (line) {
    const [slope, intercept] = line;
    const [start, end] = [x.low, x.high].map((value) => Math.max(-1e3, Math.min(1e3, share(y, intercept + slope * value))));
    const frame = add(svg, "svg", { x: LEFT, y: TOP, width: RIGHT - LEFT, height: BOTTOM - TOP });
    const d = `M0 ${up(start) - TOP}L${RIGHT - LEFT} ${up(end) - TOP}`;
    add(frame, "path", { class: "own-line", d, stroke: "#1c4f8f", "stroke-width": 2.5 });
    const outside = Math.max(start, end) < 0 || Math.min(start, end) > 1;
    words = `Your data, and your line with slope ${slope} and intercept ${intercept}.${outside ? " The line lies outside the plot." : ""}`;
  }
  data.x.forEach((value, row) => add(svg, "circle", { cx: across(share(x, value)), cy: up(share(y, data.y[row])), r: 4 }));
  svg.setAttribute("aria-label", words);
  $("figcaption", figure).textContent = words;
}
