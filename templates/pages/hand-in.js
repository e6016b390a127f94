// Give the student their answer sheet, as a file or to paste. Other scripts hear of it by the event "handover".
const copyBox = $("#by-hand textarea");
let lastHandedOver = "";

function handedOver(words) {
  lastHandedOver = sheetText();
  $("#status").textContent = words;
  work.dispatchEvent(new Event("handover"));
}

$("#save").onclick = () => {
  const name = `answers-${current.id.replace(/[^\p{L}\p{N}@+._-]+/gu, "").slice(0, 64)}.txt`;
  const link = document.body.appendChild(document.createElement("a"));
  link.href = URL.createObjectURL(new Blob([sheetText()], { type: "text/plain;charset=utf-8" }));
  link.download = name;
  link.click();
  link.remove();
  // Another site's frame can forbid downloads, and the page is not told.
  handedOver($("#framed").hidden ? `Saved as ${name}. Now hand it in.` : `Look for ${name} in your downloads, and hand it in. If it is not there, use Copy.`);
};

$("#copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(sheetText());
    handedOver("Copied. Now paste it into the text box.");
  } catch (error) {
    $("#by-hand").hidden = false;
    copyBox.value = sheetText();
    copyBox.focus();
    copyBox.select();
    handedOver("This browser does not let the page copy. Copy the text in the box yourself.");
  }
};

work.addEventListener("answers", () => {
  if (!current) $("#by-hand").hidden = true;
  copyBox.value = $("#by-hand").hidden ? "" : sheetText();
});

addEventListener("beforeunload", (event) => {
  const wouldBeLost = current && fields().some((field) => unkept.get(nameKept(field)));
  if (wouldBeLost && sheetText() !== lastHandedOver) event.preventDefault();
});
