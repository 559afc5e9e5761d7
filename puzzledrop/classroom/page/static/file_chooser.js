// Takes files and text from the visitor, and shows what they have dropped before.
import { refuse, restore, send } from "./cards.js";
import { byId, isShut, make } from "./dom.js";
import { filesIn, named } from "./folders.js";
import { forget, MAX_REMEMBERED, memory } from "./memory.js";

// The server writes the solver's patterns into the page.
const { answerEnding, archiveEnding } = byId("ways").dataset;
const ANSWER_NAME = new RegExp(`${answerEnding}$`, "i");
const ARCHIVE_NAME = new RegExp(`${archiveEnding}$`, "i");

let lastPuzzle = null; // the last one that was given alone, which an answer is for

function drop(chosen) {
  if (isShut() || !chosen.length) return;
  const { file, path } = chosen[0];
  if (chosen.length > 1 || ARCHIVE_NAME.test(path)) {
    lastPuzzle = null;
    send(chosen);
  } else if (lastPuzzle && ANSWER_NAME.test(path)) {
    send(named([lastPuzzle, answerTo(lastPuzzle, file)]));
  } else {
    lastPuzzle = file;
    sendWithTypedAnswer(file);
  }
}

function sendWithTypedAnswer(puzzle) {
  const files = [puzzle];
  const answer = byId("answer").value.trim();
  if (answer) {
    files.push(answerTo(puzzle, answer));
    byId("answer").value = "";
  }
  send(named(files));
}

// Under any other name, the judge would take the pairing for a guess, and call nothing wrong.
const answerTo = (puzzle, content) => new File([content], `${puzzle.name}.ans`);

// Gives null for a blank text.
function asFile(text, name = "pasted.txt") {
  return text.trim() ? new File([text], name) : null;
}

function dropText(text, name) {
  const file = asFile(text, name);
  if (file) drop(named([file]));
}

function onFilesChosen({ target }) {
  drop(named(target.files));
  target.value = ""; // so that the same file can be chosen again
}

function onTextEdited({ target }) {
  lastPuzzle = asFile(target.value);
}

function onCheck(event) {
  event.preventDefault();
  byId("hint").hidden = lastPuzzle !== null;
  if (lastPuzzle) drop(named([lastPuzzle]));
}

function onExample({ currentTarget: example }) {
  byId("text").value = example.dataset.example;
  dropText(byId("text").value, example.name);
  byId("drops").scrollIntoView();
}

function onPaste({ target, clipboardData }) {
  const text = clipboardData.getData("text");
  if (clipboardData.files.length && !text) {
    drop(named(clipboardData.files));
  } else if (!isEdit(target)) {
    dropText(text);
  }
}

// A paste into the answer, or beside other text, waits for its button.
function isEdit(target) {
  if (target === byId("answer")) return true;
  if (target !== byId("text")) return false;
  const replaced = target.selectionEnd - target.selectionStart;
  return replaced < target.value.length;
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop" && !isShut()) dropDragged(event.dataTransfer);
}

async function dropDragged(transfer) {
  const name = transfer.files[0]?.name ?? "Dragged files";
  let chosen;
  try {
    chosen = await filesIn(transfer);
  } catch {
    refuse(name, "The browser could not read this folder. Choose its files instead, or drop it as a zip.");
    return;
  }
  if (chosen.length) drop(chosen);
  else refuse(name, "There is no file in it.");
}

function onLeaving(event) {
  const unsent = document.querySelector("[data-state=waiting], [data-state=uploading]");
  if (unsent) event.preventDefault();
}

export function start() {
  byId("files").addEventListener("change", onFilesChosen);
  byId("text").addEventListener("input", onTextEdited);
  byId("solve").addEventListener("click", () => dropText(byId("text").value));
  byId("checking").addEventListener("submit", onCheck);
  byId("forget").addEventListener("click", forget);
  for (const example of document.querySelectorAll("[data-example]")) example.addEventListener("click", onExample);
  document.addEventListener("paste", onPaste);
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
  addEventListener("beforeunload", onLeaving);

  for (const id of memory.drops) restore(id);
  if (memory.drops.length === MAX_REMEMBERED) {
    byId("drops").after(make("p", "quiet", `Only the last ${MAX_REMEMBERED} are shown.`));
  }
}
