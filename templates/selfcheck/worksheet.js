// One open worksheet: its fields, the saved work, and the verdicts. Typed text only ever goes into textContent.
const work = $("#work");
let current = null;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function fillTable(table, data, number) {
  const columns = $$("[data-column]", table).map((heading) => heading.dataset);
  const place = $$("table", table.closest("section")).indexOf(table);
  const field = (column, name, row) => {
    const input = element("input", { name: `p${number}-${column}-${row}`, maxLength: 40, autocomplete: "off" });
    input.setAttribute("aria-label", `${name}, ${row === "sum" ? "sum" : "row " + row}`);
    return element("td", {}, input);
  };
  [...data.x, null].forEach((x, index) => {
    const row = x === null ? "sum" : index + 1;
    const given = ["x", "y"].map((v) => (x === null ? field(v + place, v, row) : element("td", {}, data[v][index].replace("-", "−"))));
    const heading = element("th", { scope: "row" }, element("small", {}, x === null ? "Sum" : String(row)));
    table.tBodies[0].append(element("tr", {}, heading, ...given, ...columns.map(({ column, name }) => field(column, name, row))));
  });
}

function fillStep(step, data, index) {
  const options = data.options[step.dataset.step];
  if (options) {
    $("fieldset", step).replaceChildren(...options.map((text, place) => {
      const input = element("input", { type: "radio", name: `p${index + 1}-${step.dataset.step}`, value: "ABCD"[place] });
      return element("label", {}, input, element("b", {}, input.value), element("span", {}, text));
    }));
  }
  const hints = element("div", { className: "hints" });
  hints.setAttribute("aria-live", "polite");
  step.append(element("p", { className: "said", id: `said-${index}-${step.dataset.step}` }), hints);
  if (step.tagName !== "LI") return;
  for (const input of $$("input", step)) input.setAttribute("aria-describedby", $(".said", step).id);
  const button = element("button", { type: "button", className: "hint" }, "Hint");
  button.setAttribute("aria-label", "Hint: " + step.firstElementChild.textContent);
  button.onclick = async () => {
    const all = await ask("hints", sheetText(), index, step.dataset.step);
    if (!all) return;
    const shown = all.slice(0, hints.children.length + 1);
    hints.replaceChildren(...shown.map((text) => element("p", {}, text)));
    button.textContent = shown.length < all.length ? "Next hint" : "No more hints";
  };
  if ($(".answer", step)) $(".answer", step).prepend(button);
  else $("fieldset", step).after(button);
}

function openWorksheet(form, entry, id) {
  current = { form, entry, id };
  $("#trouble").textContent = "";
  $("#problems").innerHTML = form.html;
  $$(".problem", work).forEach((section, index) => {
    const data = entry.problems[index];
    $(".story", section).append(...(form.problems[index].stories[data.x.length] || []).map((text) => element("p", {}, text)));
    for (const table of $$("table", section)) fillTable(table, data, index + 1);
    for (const step of $$("[data-step]", section)) fillStep(step, data, index);
  });
  for (const [name, value] of Object.entries(stored("localStorage", savedAs()) || {})) {
    if (work.elements[name]) work.elements[name].value = value;
  }
  work.hidden = false;
  $("#status").textContent = "";
  $("#problems").focus({ preventScroll: true });
  drawPlots([]);
  showOwnLines();
}

// Work is kept under the id and the data, so that it survives a new export but not a redraw.
const savedAs = () => JSON.stringify([current.id.toLowerCase(), current.entry.problems.map((data) => [data.x, data.y])]);

function cellsOf(index, step) {
  return current.entry.problems[index].x.map((_, row) => work.elements[`p${index + 1}-${step}-${row + 1}`]);
}

function answerTo(index, step) {
  if (!step.startsWith("table_")) return work.elements[`p${index + 1}-${step}`].value.trim();
  const cells = cellsOf(index, step).map((input) => input.value.trim());
  return cells.some(Boolean) ? cells.map((cell) => cell || "_").join("; ") : "";
}

function sheetText() {
  const answers = new Map([["id: ", current.id]]);
  current.form.problems.forEach((problem, index) => {
    for (const [step, label] of Object.entries(problem.labels)) answers.set(label + ": ", answerTo(index, step));
  });
  return current.form.sheet.split("\n").map((line) => line + (answers.get(line) || "")).join("\n") + current.entry.check;
}

function drawPlots(lines) {
  $$(".plot", work).forEach((figure, index) => {
    const data = current.entry.problems[index];
    drawPlot(figure, data, data.axes || current.form.problems[index].axes, lines[index]);
  });
}

async function showOwnLines() {
  if (await ask("lines", sheetText())) drawPlots(await ask("lines", sheetText()));
}

function showVerdict(step, index, found) {
  const said = $(".said", step);
  said.className = "said " + (found ? found.outcome : "");
  said.replaceChildren();
  if (step.tagName !== "LI") cellsOf(index, step.dataset.step).forEach((input, row) => (input.className = found?.cells[row] || ""));
  if (!found || !answerTo(index, step.dataset.step)) return;
  const verdict = element("span", { className: "verdict " + found.outcome }, found.outcome[0].toUpperCase() + found.outcome.slice(1) + ".");
  said.append(step.dataset.name || "", verdict, " " + found.feedback.replace(/^Correct\.\s*/, ""));
}

work.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!grader) await ask("lines", sheetText());
  const result = await ask("check", sheetText());
  if (!result) return;
  $$(".problem", work).forEach((section, index) => {
    for (const step of $$("[data-step]", section)) showVerdict(step, index, result.problems[index][step.dataset.step]);
  });
  const outcomes = result.problems.flatMap((steps) => Object.values(steps).map((step) => step.outcome));
  const blank = outcomes.filter((outcome) => outcome === "blank").length;
  current.attempted = blank < outcomes.length;
  $("#status").textContent = `${result.score} of ${result.most} points` + (blank ? `, with ${blank} still blank.` : ".");
  showOwnLines();
});

work.addEventListener("input", (event) => {
  stored("localStorage", savedAs(), Object.fromEntries([...new FormData(work)].filter(([, value]) => value)));
  const section = event.target.closest(".problem");
  const column = event.target.name.split("-")[1];
  const step = event.target.closest("[data-step]") || (section && $$("[data-step]", section).find((s) => s.dataset.step === column));
  if (step) showVerdict(step, $$(".problem", work).indexOf(section), null);
  if (grader) $("#status").textContent = "";
});

work.addEventListener("change", () => grader && showOwnLines());
graderReady.then((loaded) => {
  document.body.dataset.grader = loaded ? "ready" : "failed";
  if (!loaded) $("#trouble").textContent = NO_GRADER;
});
