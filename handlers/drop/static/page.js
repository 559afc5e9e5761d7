// Starts the page, and takes files and text from the visitor.
import { ask, isShut, shut } from "./api.js";
import { addCard, follow, send } from "./cards.js";
import { byId, make } from "./dom.js";
import { filesIn, named } from "./folders.js";
import { forget, link, memory, REMEMBERED } from "./memory.js";

function drop(chosen) {
  if (!isShut()) for (const { file } of chosen) send(file);
}

function solveText(text) {
  if (text.trim()) drop(named([new File([text], "pasted.txt")]));
}

byId("files").addEventListener("change", ({ target }) => {
  drop(named(target.files));
  target.value = "";
});
byId("solve").addEventListener("click", () => solveText(byId("text").value));
byId("forget").addEventListener("click", forget);
document.addEventListener("paste", ({ target, clipboardData }) => {
  // A paste into a box that has text in it is an edit, and waits for the button.
  if (clipboardData.files.length && !clipboardData.getData("text")) drop(named(clipboardData.files));
  else if (target !== byId("text") || target.selectionEnd - target.selectionStart === target.value.length) {
    solveText(clipboardData.getData("text"));
  }
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") filesIn(event.dataTransfer).then(drop);
  });
}
addEventListener("beforeunload", (event) => {
  if (document.querySelector("[data-state=waiting], [data-state=uploading]")) event.preventDefault();
});
addEventListener("hashchange", () => location.reload());

if (link) {
  ask("link").then(
    ({ name, expires }) => {
      const until = expires ? new Date(expires).toLocaleDateString(undefined, { dateStyle: "medium" }) : "the server stops";
      byId("link").textContent = `This link is for ${name}, and works until ${until}.`;
    },
    () => {},
  );
  for (const id of memory.drops) follow(id, addCard(id.slice(id.indexOf("/") + 1)));
  if (memory.drops.length === REMEMBERED) byId("drops").after(make("p", "quiet", `Only the last ${REMEMBERED} are shown.`));
} else {
  shut("This page needs a link that ends in # and a code. Ask for one, and open all of it.");
}
