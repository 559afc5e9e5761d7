// Takes files and text from the visitor, and shows what they have dropped before.
import { isShut } from "./api.js";
import { addCard, follow, send } from "./cards.js";
import { byId, make } from "./dom.js";
import { filesIn, named } from "./folders.js";
import { forget, memory, REMEMBERED } from "./memory.js";

let puzzle; // the last one that was given alone, which a typed answer is for

function drop(chosen) {
  if (isShut() || !chosen.length) return;
  // An answer file that comes alone is for the puzzle before it.
  if (puzzle && chosen.length === 1 && /\.(out|ans)$/i.test(chosen[0].path)) return send(named([puzzle, chosen[0].file]));
  puzzle = chosen.length === 1 && !/\.(zip|tar|tgz|tar\.gz)$/i.test(chosen[0].path) ? chosen[0].file : null;
  const answer = puzzle && byId("answer").value.trim();
  if (answer) byId("answer").value = "";
  send(answer ? named([puzzle, new File([answer], `${puzzle.name}.ans`)]) : chosen);
}

const typed = (text, name = "pasted.txt") => (text.trim() ? [new File([text], name)] : []);

export function start() {
  byId("files").addEventListener("change", ({ target }) => {
    drop(named(target.files));
    target.value = "";
  });
  byId("text").addEventListener("input", ({ target }) => ([puzzle] = typed(target.value)));
  byId("solve").addEventListener("click", () => drop(named(typed(byId("text").value))));
  byId("checking").addEventListener("submit", (event) => {
    event.preventDefault();
    byId("hint").hidden = Boolean(puzzle);
    if (puzzle) drop(named([puzzle]));
  });
  for (const example of document.querySelectorAll("[data-example]")) {
    example.addEventListener("click", () => {
      byId("text").value = example.dataset.example.replaceAll(" ", "\n");
      drop(named(typed(byId("text").value, example.name)));
      byId("drops").scrollIntoView();
    });
  }
  byId("forget").addEventListener("click", forget);
  document.addEventListener("paste", ({ target, clipboardData }) => {
    // A paste into a box that has text in it is an edit, and waits for the button.
    const isEdit = target === byId("text") && target.selectionEnd - target.selectionStart < target.value.length;
    if (clipboardData.files.length && !clipboardData.getData("text")) drop(named(clipboardData.files));
    else if (!isEdit && target !== byId("answer")) drop(named(typed(clipboardData.getData("text"))));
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

  for (const id of memory.drops) follow(id, addCard(id.slice(id.indexOf("/") + 1)));
  if (memory.drops.length === REMEMBERED) byId("drops").after(make("p", "quiet", `Only the last ${REMEMBERED} are shown.`));
}
