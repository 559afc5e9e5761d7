// A pupil's view: their input, a box for each part, and right or wrong.
import { ask } from "./api.js";
import { byId, isShut, make, saveAs } from "./dom.js";
import { sleep } from "./pacing.js";

const parts = []; // the box and the badge of each
let latestRound = 0; // a call of `follow` ends when a newer one starts

export function start(progress) {
  const { name, puzzle, verdicts } = progress;
  document.querySelector("h1").textContent = name;
  showOnlyRulesOf(puzzle);
  for (let number = 1; number <= verdicts.length; number++) addPart(number, puzzle);
  byId("answering").addEventListener("submit", onCheck);
  byId("input").addEventListener("click", () => download("input"));
  byId("cases").addEventListener("click", () => download("cases"));
  byId("exercise").hidden = false;
  follow(progress);
}

function showOnlyRulesOf(puzzle) {
  for (const section of document.querySelectorAll("#rules section")) section.hidden = section.id !== puzzle;
  for (const example of document.querySelectorAll("#rules button")) example.hidden = true;
  for (const hint of document.querySelectorAll("[data-only]")) hint.hidden = hint.dataset.only !== puzzle;
}

function addPart(number, puzzle) {
  const box = make(puzzle === "treasure_map" ? "textarea" : "input", "");
  box.id = `part-${number}`;
  box.autocomplete = "off";
  box.autocapitalize = "off";
  box.maxLength = 200;
  const label = make("label", "", `Part ${number}`);
  label.htmlFor = box.id;
  const badge = make("span", "");
  byId("parts").append(label, box, badge);
  parts.push({ box, badge });
}

// Waits until the try is judged and the pause is over. The server enforces both, whatever this does.
async function follow(progress) {
  latestRound++;
  const round = latestRound;
  let delay = 200;
  while (round === latestRound && !isShut()) {
    if (!progress) progress = await ask("link").catch(() => null);
    if (progress) {
      showVerdicts(progress.verdicts);
      if (!progress.verdicts.includes("waiting")) return countDown(progress.pause, round);
    }
    progress = null;
    await sleep(delay);
    delay = Math.min(delay * 1.5, 5000);
  }
}

function showVerdicts(verdicts) {
  byId("try").disabled = true;
  const spoken = [];
  for (const [index, verdict] of verdicts.entries()) {
    const { box, badge } = parts[index];
    badge.className = `badge ${verdict}`;
    badge.textContent = verdict;
    box.readOnly = verdict === "correct";
    if (verdict) spoken.push(`Part ${index + 1}: ${verdict}.`);
  }
  byId("spoken").textContent = spoken.join(" ");
}

async function countDown(seconds, round) {
  const end = Date.now() + seconds * 1000;
  while (round === latestRound && Date.now() < end) {
    const left = Math.ceil((end - Date.now()) / 1000);
    byId("pause").textContent = `You can try again in ${left} s.`;
    await sleep(250);
  }
  const isDone = parts.every(({ box }) => box.readOnly);
  byId("pause").textContent = isDone ? "You have solved it all." : "";
  byId("try").disabled = isDone;
}

async function onCheck(event) {
  event.preventDefault();
  byId("try").disabled = true;
  byId("trouble").textContent = "";
  try {
    await ask("check", { parts: parts.map(({ box }) => box.value) });
  } catch (error) {
    byId("trouble").textContent = error.message;
  }
  follow(null);
}

async function download(action) {
  try {
    const { name, base64 } = await ask(action);
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    saveAs(name, [bytes]);
  } catch (error) {
    byId("trouble").textContent = error.message;
  }
}
