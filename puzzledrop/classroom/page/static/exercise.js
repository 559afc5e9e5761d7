// A pupil's view: their input, a box for each part, and right or wrong.
import { ask, askAboutLink } from "./api.js";
import { byId, make } from "./dom.js";
import { download } from "./downloads.js";
import { sleep } from "./pacing.js";

const CONFLICT = 409;
const ROOM_FOR_A_VALUE = 42;
const parts = []; // the box and the badge of each

export function start(progress) {
  const { name, puzzle, verdicts } = progress;
  document.querySelector("h1").textContent = name;
  const rules = showOnlyRulesOf(puzzle);
  const cases = Number(rules.dataset.cases);
  byId("how").textContent = howToAnswer(cases, verdicts.length);
  for (let number = 1; number <= verdicts.length; number++) addPart(number, cases);
  if (!rules.dataset.hasHardCases) {
    byId("stuck").textContent = "There are no hard cases of this puzzle to test your program on.";
    byId("cases").hidden = true;
  }
  byId("answering").addEventListener("submit", onCheck);
  byId("input").addEventListener("click", () => download("input"));
  byId("cases").addEventListener("click", () => download("cases"));
  byId("exercise").hidden = false;
  showProgress(progress);
}

function showOnlyRulesOf(puzzle) {
  const sections = [...document.querySelectorAll("#rules section")];
  for (const section of sections) section.hidden = section.dataset.puzzle !== puzzle;
  const rules = sections.find((section) => !section.hidden);
  const button = rules.querySelector("[data-example]");
  button?.replaceWith(workedExample(button.dataset));
  return rules;
}

function workedExample({ example, answer }) {
  const details = make("details", "", make("summary", "", "An example"), make("pre", "", example));
  if (answer) details.append(make("p", "", "Its answer is ", make("code", "", answer), "."));
  return details;
}

function howToAnswer(cases, partCount) {
  const sentences = [];
  if (cases > 1) sentences.push(`It has ${cases} puzzles. Give their ${cases} answers in order, with spaces between them.`);
  if (partCount > 1) sentences.push("Answer one part or several.");
  return sentences.join(" ");
}

function addPart(number, cases) {
  const box = make(cases > 1 ? "textarea" : "input", "");
  box.id = `part-${number}`;
  box.autocomplete = "off";
  box.autocapitalize = "off";
  box.maxLength = Math.max(200, cases * ROOM_FOR_A_VALUE);
  const label = make("label", "", `Part ${number}`);
  label.htmlFor = box.id;
  const badge = make("span", "");
  byId("parts").append(label, box, badge);
  parts.push({ box, badge });
}

// A button that is really disabled would lose the keyboard's focus.
const allowChecking = (isAllowed) => byId("try").setAttribute("aria-disabled", !isAllowed);
const mayCheck = () => byId("try").getAttribute("aria-disabled") !== "true";

// The server enforces the pause, whatever this does.
async function showProgress({ verdicts, pause }) {
  allowChecking(false);
  showVerdicts(verdicts);
  await countDown(pause);
  const isDone = verdicts.every((verdict) => verdict === "correct");
  byId("pause").textContent = isDone ? "You have solved it all." : "";
  allowChecking(!isDone);
}

function showVerdicts(verdicts) {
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

async function countDown(seconds) {
  const end = Date.now() + seconds * 1000;
  while (Date.now() < end) {
    const left = Math.ceil((end - Date.now()) / 1000);
    byId("pause").textContent = `You can try again in ${left} s.`;
    await sleep(250);
  }
}

async function onCheck(event) {
  event.preventDefault();
  if (!mayCheck()) return;
  allowChecking(false);
  byId("trouble").textContent = "";
  try {
    showProgress(await ask("check", { parts: parts.map(({ box }) => box.value) }));
  } catch (error) {
    await catchUp(error);
  }
}

// The try may have counted although its reply was lost, or another tab may have made one.
async function catchUp(error) {
  byId("trouble").textContent = error.message;
  let progress;
  try {
    progress = await askAboutLink();
  } catch {
    allowChecking(true);
    return;
  }
  const countdownExplainsIt = error.status === CONFLICT && progress.pause > 0;
  if (countdownExplainsIt) byId("trouble").textContent = "";
  showProgress(progress);
}
