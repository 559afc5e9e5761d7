import { boards } from "./boards.js";
import { player } from "./player.js";

// Only a page of rows is laid out at a time, which keeps thousands of them quick.
const PAGE = 200;
const table = document.getElementById("all");
const filter = document.getElementById("filter");
const outcome = document.getElementById("outcome");
const shown = document.getElementById("shown");
const more = document.getElementById("more");
const rows = [...table.tBodies].map((body) => {
  const cells = [...body.rows[0].cells].map((cell) => cell.textContent.replace(/^[✓•✗!?] /, ""));
  const reason = body.querySelector(".reason")?.textContent;
  return { body, cells, text: [...cells, reason].join(" ").toLowerCase() };
});
const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;
let limit = PAGE;

function update(newLimit) {
  limit = newLimit;
  const words = filter.value.toLowerCase().split(/\s+/);
  let matches = 0;
  for (const { body, text } of rows) {
    const hasWords = words.every((word) => text.includes(word));
    const hasOutcome = !outcome.value || body.dataset.outcome === outcome.value;
    const fits = hasWords && hasOutcome;
    if (fits) matches += 1;
    body.hidden = !fits || matches > limit;
  }
  more.hidden = matches <= limit;
  shown.textContent = `Showing ${Math.min(matches, limit)} of ${matches}`;
}

function sortBy(header) {
  const direction = header.ariaSort === "ascending" ? -1 : 1;
  for (const cell of header.parentElement.cells) cell.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";
  rows.sort((a, b) => direction * inOrder(a.cells[header.cellIndex], b.cells[header.cellIndex]));
  update(PAGE);
  for (const { body } of rows) table.append(body);
}

function setOpen(body, open) {
  body.querySelector("button").ariaExpanded = String(open);
  body.querySelector(".opened").hidden = !open;
  const place = body.querySelector("[data-picture]");
  if (!place) return; // it has no picture, or its player is there already
  const drawing = JSON.parse(document.getElementById(place.dataset.picture).textContent);
  place.replaceWith(player(boards, drawing, place.dataset.part));
}

filter.addEventListener("input", () => update(PAGE));
outcome.addEventListener("change", () => update(PAGE));
more.addEventListener("click", () => update(limit + 5 * PAGE));
table.addEventListener("click", ({ target }) => {
  const header = target.closest("thead th");
  const body = target.closest("tbody tr:not(.opened)")?.parentElement;
  if (header) sortBy(header);
  if (body) setOpen(body, body.querySelector(".opened").hidden);
});
document.getElementById("failures")?.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  const body = document.querySelector(link.hash);
  body.hidden = false;
  setOpen(body, true);
  body.querySelector("button").focus();
  body.scrollIntoView();
});
update(PAGE);
