// The self-check page: find a student's worksheet by the slow hash of their id, login or email.
// The two spellings are those of `fold` and `loosely` in core/assignments/directory.py, as `_spellings` lists them.
const folded = (id) => id.normalize("NFKC").trim().replace(/^[#']+/, "").toLowerCase();
const loosely = (id) => folded(id).normalize("NFKD").replace(/[\s'‘’ʼ`\u0300-\u036f]/g, "").replace(/^0+/, "");

async function lookupKey(spelling) {
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(folded(spelling)), "PBKDF2", false, ["deriveBits"]);
  const hash = { name: "PBKDF2", hash: "SHA-256", salt: bytes(DATA.salt), iterations: DATA.iterations };
  return [...new Uint8Array(await crypto.subtle.deriveBits(hash, key, 128))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function entryOf(id) {
  for (const spelling of [loosely(id), `exactly ${folded(id)}`].filter(Boolean)) {
    const key = await lookupKey(spelling);
    const entry = DATA.students[DATA.aliases[key] ?? key];
    if (entry) return entry;
  }
  return null;
}

// The id lasts through a reload, but is in neither the address nor a new visit.
function rememberId(id) {
  history.replaceState(id && { id }, "", location.href.split("#")[0]);
}

// Version 0.1.0 kept all the answers in one record, under the id and the data.
function takeOverOldAnswers(id, entry) {
  const name = JSON.stringify([id.toLowerCase(), entry.problems.map((data) => [data.x, data.y])]);
  if (!recall(name)) return;
  for (const [field, text] of Object.entries(JSON.parse(recall(name)))) {
    if (recall(`${entry.savedAs} ${field}`) === null) keep(`${entry.savedAs} ${field}`, text);
  }
  keep(name, "");
}

function leave() {
  closeWorksheet();
  rememberId(null);
}

async function openById(id) {
  leave();
  $("#id").value = id;
  if (!crypto.subtle) {
    $("#trouble").textContent = "This page needs an address that starts with https. Or download it, and open the file.";
    return;
  }
  const entry = await entryOf(id);
  if ($("#id").value !== id) return;
  if (!entry) {
    $("#trouble").textContent = `There is no worksheet for the id “${id}”. Check it, or ask your instructor.`;
    return;
  }
  rememberId(id);
  takeOverOldAnswers(id, entry);
  for (const place of $$(".whose")) place.textContent = id;
  openWorksheet(DATA.form, entry, id);
  $("#owner").focus({ preventScroll: true });
}

$("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  openById($("#id").value.trim());
});

// The worksheet on screen is never that of another id than the one in the box.
$("#id").addEventListener("input", () => current && $("#id").value.trim() !== current.id && leave());

$("#leave").onclick = () => {
  leave();
  $("#id").value = "";
  $("#id").focus();
};

function openFromAddress() {
  const linked = new URLSearchParams("id=" + location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("id");
  const id = (linked || history.state?.id || "").trim();
  if (id) openById(id);
}
addEventListener("hashchange", openFromAddress);
openFromAddress();
