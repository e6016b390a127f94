// The practice page: a problem from a topic's pool that this browser has not shown yet, or the student's own data.
// Several practice pages can share one site. Each is known by its first problem.
const LAST_PROBLEM = `practice ${DATA.topics[0].pool[0].savedAs}`;
let practice = null;

// The Python that sets and solves problems is started only when it is first needed.
function askPractice(method, ...values) {
  practice ??= python.pyimport("handfit.generator.documents.practice_page").Practice(grader.distributions);
  return JSON.parse(practice[method](...values));
}

// `choice` is what brings the problem back after a reload.
function openPractice(choice, form, entry, notes = []) {
  keep(LAST_PROBLEM, JSON.stringify(choice));
  keep(`${entry.savedAs} seen`, "yes");
  $("#solution").replaceChildren();
  $("#readings").replaceChildren();
  $("#about").replaceChildren(...paragraphs(notes));
  $("h1").textContent = form.title;
  openWorksheet(form, entry, "");
}

function openFromPool(topic, place, notes) {
  $("#topic").value = topic;
  openPractice({ topic, place }, DATA.topics[topic].form, DATA.topics[topic].pool[place], notes);
}

$("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  const topic = Number($("#topic").value);
  const pool = DATA.topics[topic].pool;
  const unseen = pool.findIndex((entry) => !recall(`${entry.savedAs} seen`));
  if (unseen >= 0) {
    openFromPool(topic, unseen);
  } else if (pool.length === 1) {
    openFromPool(topic, 0, ["This topic has only this problem."]);
  } else {
    const next = (pool.indexOf(current?.entry) + 1) % pool.length;
    openFromPool(topic, next, [`You have seen all ${pool.length} problems of this topic. Here is an earlier one, to do again.`]);
    eraseAnswers();
  }
  $("#problems").focus({ preventScroll: true });
});

async function openOwnData(first, second, chosen = -1) {
  $("#readings").replaceChildren();
  if (!(await graderIsThere($("#trouble")))) return;
  const found = askPractice("own_data", first, second, chosen);
  if (found.entry) {
    openPractice({ first, second, chosen }, found.form, found.entry, ["Check that these are your data.", ...found.shownBack]);
    $("#about").focus();
    return;
  }
  $("#trouble").textContent = found.error ?? "This can be read in more than one way. Choose your data below, or correct the text.";
  $("#readings").append(...(found.readings ?? []).map((lines, place) => {
    const onclick = () => openOwnData(first, second, place);
    return element("button", { type: "button", onclick }, ...lines.map((line) => element("span", {}, line + " ")));
  }));
}

$("#own").addEventListener("submit", (event) => {
  event.preventDefault();
  closeWorksheet();
  openOwnData($("#own-x").value, $("#own-y").value);
});

$("#own").addEventListener("input", () => {
  $("#trouble").textContent = "";
  $("#readings").replaceChildren();
});

$("#solve").onclick = async () => {
  const solution = $("#solution");
  if (!Object.values(current.sheet.fields).some(answerTo)) {
    $("#status").textContent = "Have a go first: type at least one answer.";
    return;
  }
  if (!current.entry.solution && !(await graderIsThere())) return;
  solution.innerHTML = current.entry.solution ?? askPractice("solution", current.entry.check);
  solution.focus();
};

const last = JSON.parse(recall(LAST_PROBLEM));
if (last && "first" in last) {
  [$("#own-x").value, $("#own-y").value] = [last.first, last.second];
  $("#own").closest("details").open = true;
  openOwnData(last.first, last.second, last.chosen);
} else if (last && DATA.topics[last.topic]?.pool[last.place]) {
  openFromPool(last.topic, last.place);
}
