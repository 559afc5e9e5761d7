// A result, as the content of a card.
import { boards } from "./boards.js";
import { make } from "./dom.js";
import { player } from "./player.js";

const WORST_FIRST = ["wrong", "unchecked", "rejected", "correct", "solved"];

export function puzzle({ status, parts, puzzle, text, said, wrong, notes }, load) {
  const content = [];
  if (said) content.push(...verdict(status, parts, said, wrong));
  else content.push(parts ? make("p", "answer", parts[0]) : make("p", "", text));
  if (parts && !said) {
    const all = parts.length > 1 ? `: ${parts.map((part, at) => `part ${at + 1} is ${part}`).join(", ")}` : "";
    content.push(make("p", "quiet", puzzle + all));
  }
  return [...content, ...notes.map((note) => make("p", "rejected", `Note: ${note}`)), drawn(load, wrong[0])];
}

function verdict(status, parts, said, wrong) {
  const which = parts.length > 1 && wrong.length ? ` in part${wrong.length > 1 ? "s" : ""} ${wrong.join(" and ")}` : "";
  const lead = make("p", `answer ${status}`, status === "correct" ? "Correct" : `Wrong${which}`);
  if (status === "wrong" && !wrong.length) {
    return [lead, make("p", "", `“${said.join(" ")}” is not one clear answer. The answer is ${parts.join(" ")}.`)];
  }
  const lines = parts.map((part, at) => {
    const label = parts.length > 1 ? `Part ${at + 1}: ` : "";
    if (!said[at]) return make("p", "quiet", `${label}not answered.`);
    if (wrong.includes(at + 1)) return make("p", "wrong", `✗ ${label}you said ${said[at]}, and the answer is ${part}.`);
    return make("p", "correct", `✓ ${label}${part}`);
  });
  return [lead, ...lines];
}

// Fetched when it comes into view, as a list may have hundreds.
function drawn(load, part) {
  const place = make("div", "");
  const watcher = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    const { excerpt, drawing, message } = await load().catch((error) => error);
    if (message) place.append(make("p", "failed", `There is no picture. ${message}`));
    if (excerpt) {
      const { line, before, marked, after } = excerpt;
      place.append(make("pre", "", make("span", "quiet", `${line} | `), before, make("mark", "", marked), after));
    }
    if (drawing) place.append(player(boards, drawing, part));
  }, { rootMargin: "2000px" });
  watcher.observe(place);
  return place;
}

export const verdictOf = ({ summary }) => WORST_FIRST.find((name) => summary[name]) ?? "empty";

export function archive({ summary, count, rows }, load) {
  const counts = { ...summary, solved: summary.solved - summary.correct - summary.wrong };
  const names = WORST_FIRST.filter((name) => counts[name]);
  const totals = names.map((name) => make("li", name, make("b", "", counts[name]), ` ${name} `));
  const lines = rows.map((row) => {
    const title = make("summary", "", make("span", `badge ${row.status}`, row.status), ` ${row.name}: `, make("span", "quiet", row.text));
    const details = make("details", "", title);
    details.addEventListener("toggle", () => details.append(...puzzle(row, () => load(row.name))), { once: true });
    return make("li", "", details);
  });
  const content = [make("ul", "totals", ...totals), make("ul", "rows", ...lines)];
  if (!count) content.push(make("p", "", "There is no puzzle in it. A puzzle's name ends in .in or .txt."));
  if (count > rows.length) content.push(make("p", "quiet", `The other ${count - rows.length} are in the JSON.`));
  return content;
}

export function skipped({ summary, skipped }) {
  if (!skipped?.length) return [];
  const title = make("summary", "", `${summary.skipped + (summary.unchecked ?? 0)} not used, and why`);
  const details = make("details", "", title, make("ul", "rows", ...skipped.map((line) => make("li", "", line))));
  return [Object.assign(details, { open: Boolean(summary.unchecked) })];
}
