// Starts the Python grader. The page itself marks nothing.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const DATA = JSON.parse($("#data").textContent);
const NO_GRADER = "The checker could not load. Check your connection and reload. You can still fill in and save your answers.";
const LONGEST_WAIT = 120000;
let grader = null;

async function loadGrader() {
  const indexURL = new URL(DATA.pyodide, location.href).href;
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: indexURL + "pyodide.js", onload, onerror }));
  });
  const python = await loadPyodide({ indexURL });
  python.unpackArchive(Uint8Array.from(atob(DATA.grader), (c) => c.charCodeAt(0)), "zip");
  grader = python.pyimport("handfit.grader.browser").Page(DATA.tTable);
}

// Resolves to whether the grader is there. Pyodide does not always reject when a download fails, hence the timer.
const graderReady = Promise.race([
  loadGrader().then(() => true, () => false),
  new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT, false)),
]);

async function ask(method, ...values) {
  if (!grader) {
    $("#status").textContent = "The checker is loading…";
    await graderReady;
    $("#status").textContent = grader ? "" : NO_GRADER;
  }
  return grader ? JSON.parse(grader[method](...values)) : null;
}

// Storage can be switched off, or full. The page then works without it.
function stored(area, key, value) {
  try {
    if (value === undefined) return JSON.parse(window[area].getItem("handfit " + key));
    window[area].setItem("handfit " + key, JSON.stringify(value));
  } catch (error) {
    return null;
  }
}
