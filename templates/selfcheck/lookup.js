// The self-check page: find a student's worksheet by the slow hash of their id, and hand their sheet over.
async function lookupKey(id) {
  const bytes = (text) => new TextEncoder().encode(text);
  const folded = id.normalize("NFKC").trim().replace(/^[#']+/, "").toLowerCase();
  const key = await crypto.subtle.importKey("raw", bytes(folded), "PBKDF2", false, ["deriveBits"]);
  const hash = { name: "PBKDF2", hash: "SHA-256", salt: bytes(DATA.salt), iterations: DATA.iterations };
  return [...new Uint8Array(await crypto.subtle.deriveBits(hash, key, 128))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function openById(id) {
  $("#id").value = id;
  if (!crypto.subtle) {
    $("#trouble").textContent = "This page needs an address that starts with https. Or download it, and open the file.";
    return;
  }
  const entry = DATA.students[await lookupKey(id)];
  if (!entry) {
    work.hidden = true;
    $("#trouble").textContent = `There is no worksheet for the id “${id}”. Check it, with any leading zeros, or ask your instructor.`;
    return;
  }
  stored("sessionStorage", DATA.salt, id);
  openWorksheet(DATA.forms[0], entry, id);
}

$("#start").addEventListener("submit", (event) => {
  event.preventDefault();
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  openById($("#id").value.trim());
});

$("#save").onclick = () => {
  const href = URL.createObjectURL(new Blob([sheetText()], { type: "text/plain;charset=utf-8" }));
  const link = document.body.appendChild(element("a", { href, download: "answers.txt" }));
  link.click();
  link.remove();
  $("#status").textContent = "Saved as answers.txt. Now hand it in.";
};

$("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(sheetText());
    $("#status").textContent = "Copied. Now paste it into the text box.";
  } catch (error) {
    $("#by-hand").hidden = false;
    $("#by-hand textarea").value = sheetText();
    $("#by-hand textarea").select();
  }
};

function openFromAddress() {
  const id = new URLSearchParams("id=" + location.hash.slice(1)).get("id") || stored("sessionStorage", DATA.salt);
  if (id) openById(id);
}
addEventListener("hashchange", openFromAddress);
openFromAddress();
