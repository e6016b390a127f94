// Starts the Python grader. The page itself marks nothing.
const SLOW_AFTER = 10000;
const STILL_WORKS = DATA.topics ? "You can still work the problems, and see solutions." : "You can still fill in and save your answers.";
const CHECKER_NOTES = {
  loading: "The checker is loading…",
  slow: `The checker is slow to arrive, and will start when it does. ${STILL_WORKS}`,
  failed: `The checker could not load. ${STILL_WORKS} To try again, check your connection and reload.`,
  ready: "",
};
let python = null;
let grader = null;

function setChecker(state) {
  const waiting = $("#status").textContent === checkerNote();
  document.body.dataset.grader = state;
  $("#checker").textContent = state === "loading" ? "" : checkerNote();
  if (waiting) $("#status").textContent = checkerNote();
}

const checkerNote = () => CHECKER_NOTES[document.body.dataset.grader];

// If its WebAssembly is missing, cut short or too new for the browser, loadPyodide only logs that, and waits for ever.
function failureOfWebAssembly() {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, fail) => {
    WebAssembly.instantiateStreaming = (...values) => {
      const made = instantiate(...values);
      made.catch(fail);
      return made;
    };
  });
}

async function loadGrader() {
  const indexURL = new URL(DATA.pyodide, location.href).href;
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: indexURL + "pyodide.js", onload, onerror }));
  });
  python = await Promise.race([failureOfWebAssembly(), loadPyodide({ indexURL })]);
  python.unpackArchive(Uint8Array.from(atob(DATA.grader), (c) => c.charCodeAt(0)), "zip");
  grader = python.pyimport("handfit.grader.hosts.browser").Page(DATA.tTable);
}

setChecker("loading");
const slowTimer = setTimeout(setChecker, SLOW_AFTER, "slow");
const graderSettled = loadGrader().then(() => "ready", () => "failed").then((state) => {
  clearTimeout(slowTimer);
  setChecker(state);
});

// Wait for the grader, and say so in `where`. The answer is no if it failed, or if another worksheet is open by then.
async function graderIsThere(where = $("#status")) {
  if (grader) return true;
  const worksheet = current;
  where.textContent = checkerNote();
  await graderSettled;
  if (current !== worksheet) return false;
  where.textContent = checkerNote();
  return grader !== null;
}

const ask = (method, ...values) => JSON.parse(grader[method](...values));
