// The practice page: a fresh problem from the pool, or the student's own data.
function openPractice(entry) {
  stored("localStorage", "practice", entry.solution ? entry.check : entry);
  $("#solution").replaceChildren();
  $("h1").textContent = DATA.forms[entry.form].title;
  openWorksheet(DATA.forms[entry.form], entry, "");
}

$("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  const pool = DATA.pool.filter((entry) => entry.form === Number($("#topic").value));
  const place = current ? pool.indexOf(current.entry) : -1;
  openPractice(pool[place < 0 ? Math.floor(Math.random() * pool.length) : (place + 1) % pool.length]);
});

$("#own").addEventListener("submit", async (event) => {
  event.preventDefault();
  $("#trouble").textContent = grader ? "" : "The checker is loading…";
  const entry = await ask("own_data", JSON.stringify(DATA.ownExercise), $("#own-x").value, $("#own-y").value);
  if (entry && !entry.error) openPractice({ ...entry, form: DATA.forms.length - 1 });
  else $("#trouble").textContent = entry ? entry.error : NO_GRADER;
});

$("#solve").onclick = async () => {
  const solution = $("#solution");
  if (!current.attempted) {
    solution.replaceChildren(element("p", { className: "note" }, "Have a go first: type at least one answer, and press Check."));
  } else if (current.entry.solution) {
    solution.innerHTML = current.entry.solution;
  } else {
    const steps = Object.keys(current.form.problems[0].labels);
    const hints = await Promise.all(steps.map((step) => ask("hints", sheetText(), 0, step)));
    const lines = hints.map((all) => element("p", {}, all[all.length - 1].replace("Answer: ", "")));
    solution.replaceChildren(element("h2", {}, "Worked solution"), ...lines);
  }
  solution.focus();
};

const last = stored("localStorage", "practice");
const resumed = typeof last === "string" ? DATA.pool.find((entry) => entry.check === last) : last && { ...last, form: DATA.forms.length - 1 };
if (resumed) openPractice(resumed);
