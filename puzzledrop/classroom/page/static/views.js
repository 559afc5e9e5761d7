// Draws a result as the content of a card. Every verdict and count comes from `views.py`.
import { boards } from "./boards.js";
import { make } from "./dom.js";
import { player } from "./player.js";

const HEADLINES = { correct: "Correct", wrong: "Wrong", missing: "A part is missing" };

// `loadDrawing` takes the name of a file in the archive, or nothing for the upload itself.
export function content(view, loadDrawing) {
  if (!view.rows) return puzzle(view, loadDrawing);
  const puzzles = view.is_single ? member(view.rows[0], loadDrawing) : archive(view, loadDrawing);
  return [...puzzles, ...unusedFiles(view.unused)];
}

function member(row, loadDrawing) {
  return puzzle(row, () => loadDrawing(row.name));
}

function puzzle(view, loadDrawing) {
  const notes = view.notes.map((note) => make("p", "rejected", `Note: ${note}`));
  const firstWrongPart = view.check?.wrong_parts[0];
  return [...outcome(view), ...notes, lazyDrawing(loadDrawing, firstWrongPart)];
}

function outcome(view) {
  if (view.check) return [headline(view), ...checkedParts(view)];
  if (view.status === "unchecked") return [make("p", "answer unchecked", "Unchecked"), make("p", "", view.text)];
  if (view.parts) return answer(view);
  return [make("p", "", view.text)];
}

function answer({ puzzle, parts }) {
  let caption = puzzle;
  if (parts.length > 1) {
    const phrases = parts.map((value, index) => `part ${index + 1} is ${value}`);
    caption += `: ${phrases.join(", ")}`;
  }
  return [make("p", "answer", parts[0]), make("p", "quiet", caption)];
}

function headline({ status, parts, check }) {
  let text = HEADLINES[status];
  if (parts.length > 1 && check.wrong_parts.length) {
    const noun = check.wrong_parts.length > 1 ? "parts" : "part";
    text += ` in ${noun} ${check.wrong_parts.join(" and ")}`;
  }
  return make("p", `answer ${status}`, text);
}

function checkedParts({ parts, check }) {
  if (!check.is_clear) {
    const fault = check.said.length ? `“${check.said.join(" ")}” is not one clear answer` : "The answer file is empty";
    return [make("p", "", `${fault}. The answer is ${parts.join(" ")}.`)];
  }
  return check.verdicts.map((verdict, index) => {
    const label = parts.length > 1 ? `Part ${index + 1}: ` : "";
    const said = check.said[index];
    const right = parts[index];
    if (verdict === "correct") return make("p", verdict, `✓ ${label}${right}`);
    if (verdict === "wrong") return make("p", verdict, `✗ ${label}you said ${said}, and the answer is ${right}.`);
    return make("p", "quiet", `${label}not answered.`);
  });
}

// It is fetched when it comes near the screen, as a list may have hundreds.
function lazyDrawing(loadDrawing, part) {
  const place = make("div", "");

  function onMoved(entries, observer) {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    drawInto(place, loadDrawing, part);
  }

  new IntersectionObserver(onMoved, { rootMargin: "2000px" }).observe(place);
  return place;
}

async function drawInto(place, loadDrawing, part) {
  let reply;
  try {
    reply = await loadDrawing();
  } catch (error) {
    place.append(make("p", "failed", `There is no picture. ${error.message}`));
    return;
  }
  if (reply.excerpt) place.append(excerpt(reply.excerpt));
  if (reply.drawing) place.append(foldedPlayer(reply.drawing, part, place));
  if (reply.no_drawing) place.append(make("p", "quiet", reply.no_drawing));
}

// It starts open only on the newest card, or in a row that the visitor has opened.
function foldedPlayer(drawing, part, place) {
  const details = make("details", "drawing", make("summary", "", "Picture"));
  details.addEventListener("toggle", () => details.append(player(boards, drawing, part)), { once: true });
  details.open = Boolean(place.closest(".drop:first-child, .rows"));
  return details;
}

function excerpt({ line, before, marked, after }) {
  const lineNumber = make("span", "quiet", `${line} | `);
  return make("pre", "", lineNumber, before, make("mark", "", marked), after);
}

function archive(view, loadDrawing) {
  const totals = view.totals.map(({ status, count }) => make("li", status, make("b", "", count), ` ${status} `));
  const rows = view.rows.map((row) => archiveRow(row, loadDrawing));
  const elements = [make("ul", "totals", ...totals), make("ul", "rows", ...rows)];
  if (!view.puzzles) elements.push(make("p", "", "There is no puzzle in it. A puzzle's name ends in .in or .txt."));
  if (view.unlisted) elements.push(make("p", "quiet", `The other ${view.unlisted} are in the JSON.`));
  return elements;
}

function archiveRow(row, loadDrawing) {
  const badge = make("span", `badge ${row.status}`, row.status);
  const title = make("summary", "", badge, ` ${row.name}: `, make("span", "quiet", row.text));
  const details = make("details", "", title);
  details.addEventListener("toggle", () => details.append(...member(row, loadDrawing)), { once: true });
  return make("li", "", details);
}

function unusedFiles({ count, reasons, is_open }) {
  if (!reasons.length) return [];
  const title = make("summary", "", `${count} not used, and why`);
  const lines = reasons.map((reason) => make("li", "", reason));
  const details = make("details", "", title, make("ul", "rows", ...lines));
  details.open = is_open;
  return [details];
}
