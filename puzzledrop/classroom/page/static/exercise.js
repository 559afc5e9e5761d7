// A pupil's view: their input, a box for each part, and right or wrong.
import { ask, isShut, sleep } from "./api.js";
import { byId, make, saveAs } from "./dom.js";

const boxes = [];
let latest = 0;

export function start(progress) {
  const { name, puzzle, verdicts } = progress;
  document.querySelector("h1").textContent = name;
  for (const part of document.querySelectorAll("#rules section, #rules button")) part.hidden = part.id !== puzzle;
  for (const part of document.querySelectorAll("[data-only]")) part.hidden = part.dataset.only !== puzzle;
  for (const at of verdicts.keys()) {
    const box = Object.assign(make(puzzle === "treasure_map" ? "textarea" : "input", ""), { id: `part-${at + 1}`, autocomplete: "off", autocapitalize: "off", maxLength: 200 });
    byId("parts").append(Object.assign(make("label", "", `Part ${at + 1}`), { htmlFor: box.id }), box, make("span", ""));
    boxes.push(box);
  }
  byId("exercise").hidden = false;
  follow(progress);
}

// Until the try is judged and the pause is over. The server enforces both, whatever this does.
async function follow(progress) {
  const own = ++latest;
  for (let delay = 200; own === latest && !isShut(); delay = Math.min(delay * 1.5, 5000)) {
    progress ??= await ask("link").catch(() => null);
    if (progress) show(progress.verdicts);
    if (progress && !progress.verdicts.includes("waiting")) return countDown(Date.now() + progress.pause * 1000, own);
    progress = await sleep(delay);
  }
}

function show(verdicts) {
  byId("try").disabled = true;
  for (const [at, verdict] of verdicts.entries()) {
    Object.assign(boxes[at].nextSibling, { className: `badge ${verdict}`, textContent: verdict });
    boxes[at].readOnly = verdict === "correct";
  }
  byId("spoken").textContent = verdicts.map((verdict, at) => verdict && `Part ${at + 1}: ${verdict}.`).join(" ");
}

async function countDown(end, own) {
  for (; own === latest && Date.now() < end; await sleep(250)) {
    byId("pause").textContent = `You can try again in ${Math.ceil((end - Date.now()) / 1000)} s.`;
  }
  const isDone = boxes.every((box) => box.readOnly);
  byId("pause").textContent = isDone ? "You have solved it all." : "";
  byId("try").disabled = isDone;
}

const complain = (error) => (byId("trouble").textContent = error.message);

byId("answering").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("try").disabled = true;
  byId("trouble").textContent = "";
  await ask("check", { parts: boxes.map((box) => box.value) }).catch(complain);
  follow();
});
for (const action of ["input", "cases"]) {
  const save = ({ name, base64 }) => saveAs(name, [Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0))]);
  byId(action).addEventListener("click", () => ask(action).then(save, complain));
}
