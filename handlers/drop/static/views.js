// A result, as the content of a card.
import { make } from "./dom.js";

export function puzzle({ parts, puzzle, text, excerpt, notes, picture }) {
  const content = [parts ? make("p", "answer", parts[0]) : make("p", "", text)];
  if (parts) {
    const all = parts.length > 1 ? `: ${parts.map((part, at) => `part ${at + 1} is ${part}`).join(", ")}` : "";
    content.push(make("p", "quiet", puzzle + all));
  }
  if (excerpt) {
    const { line, before, marked, after } = excerpt;
    content.push(make("pre", "", make("span", "quiet", `${line} | `), before, make("mark", "", marked), after));
  }
  content.push(...notes.map((note) => make("p", "rejected", `Note: ${note}`)));
  if (picture) {
    const src = `data:image/svg+xml,${encodeURIComponent(picture.svg)}`;
    content.push(Object.assign(make("img", ""), { src, alt: picture.text }));
  }
  return content;
}

export function archive({ summary, count, rows, skipped }) {
  const totals = Object.entries(summary).map(([name, n]) => make("li", n ? name : "", make("b", "", n), ` ${name} `));
  const lines = rows.map(({ status, name, text }) =>
    make("li", "", make("span", `badge ${status}`, status), ` ${name}: `, make("span", "quiet", text)),
  );
  const content = [make("ul", "totals", ...totals), Object.assign(make("ul", "rows", ...lines), { tabIndex: 0 })];
  if (!count) content.push(make("p", "", "There is no puzzle in it. A puzzle's name ends in .in or .txt."));
  if (count > rows.length) content.push(make("p", "quiet", `The other ${count - rows.length} are in the JSON.`));
  if (skipped.length) {
    const list = make("ul", "rows", ...skipped.map((line) => make("li", "", line)));
    content.push(make("details", "", make("summary", "", `${summary.skipped} skipped, and why`), list));
  }
  return content;
}
