// A card takes one upload from its file to its result.
import { ask, Refusal } from "./api.js";
import { button, byId, isShut, make, saveAs } from "./dom.js";
import { remember } from "./memory.js";
import { limiter, sleep } from "./pacing.js";
import { pack, PACKED_NAME } from "./packing.js";
import { upload } from "./upload.js";
import * as views from "./views.js";

const SLOW_SECONDS = 20;
const GIVE_UP_SECONDS = 900;
const SLOW_REMARK = "This is taking longer than usual. The file is stored, and you can come back to this page.";
const inTurn = limiter(4);

class Card {
  constructor(name) {
    this.name = name;
    this.heading = make("h2", "", name === PACKED_NAME ? "Files chosen together" : name);
    this.badge = make("span", "badge");
    this.body = make("div", "");
    this.bar = make("progress", "");
    this.bar.setAttribute("aria-label", this.heading.textContent);
    this.element = make("li", "drop", make("header", "", this.heading, this.badge), this.body);
  }

  show(state, ...content) {
    this.element.dataset.state = state;
    this.badge.textContent = state;
    this.badge.className = `badge ${state}`;
    this.body.replaceChildren(...content);
  }

  // Also tells a screen reader.
  finish(state, ...content) {
    this.show(state, ...content);
    byId("spoken").textContent = `${this.heading.textContent}: ${state}. ${content[0].textContent}`;
  }

  fail(message, ...controls) {
    this.finish("failed", make("p", "", message), ...controls);
  }
}

function addCard(name) {
  const card = new Card(name);
  card.show("waiting", card.bar);
  for (const drawing of document.querySelectorAll(".drawing[open]")) drawing.open = false;
  byId("drops").prepend(card.element);
  byId("forget").hidden = false;
  return card;
}

// Uploads the files as one, on a new card.
export function send(chosen) {
  const name = chosen.length > 1 ? PACKED_NAME : chosen[0].file.name;
  uploadOn(addCard(name), chosen);
}

// Says on a new card why something was not uploaded.
export function refuse(name, message) {
  addCard(name).fail(message);
}

// Brings back the card of an earlier upload, whose id is `DROP/FILE`.
export function restore(id) {
  const name = id.slice(id.indexOf("/") + 1);
  waitForResult(addCard(name), id);
}

async function uploadOn(card, chosen) {
  function showProgress(fraction) {
    card.bar.value = fraction;
    card.show("uploading", card.bar);
  }

  function tryAgain() {
    card.show("waiting", card.bar);
    uploadOn(card, chosen);
  }

  try {
    const file = chosen.length > 1 ? await pack(chosen) : chosen[0].file;
    const id = await upload(file, chosen.length, showProgress);
    remember(id);
    waitForResult(card, id);
  } catch (error) {
    if (error instanceof Refusal || isShut()) card.fail(error.message);
    else card.fail(error.message, button("Try again", tryAgain));
  }
}

async function waitForResult(card, id) {
  card.bar.removeAttribute("value");
  card.show("solving", card.bar);
  const started = Date.now();
  let pause = 150;
  while (card.bar.isConnected) {
    let view = { status: "waiting" };
    let remark = SLOW_REMARK;
    try {
      view = await inTurn(() => ask("result", { id }));
    } catch (error) {
      if (error instanceof Refusal) return card.fail(error.message);
      remark = error.message;
    }
    if (view.status !== "waiting") return present(card, id, view);

    const seconds = (Date.now() - started) / 1000;
    if (seconds > GIVE_UP_SECONDS) return card.fail("There is no answer yet. Reload later, or drop the file again.");
    if (seconds > SLOW_SECONDS) card.show("slow", card.bar, make("p", "quiet", remark));
    await sleep(pause);
    pause = Math.min(pause * 1.5, 5000);
  }
}

function present(card, id, view) {
  if (view.is_single) {
    const member = view.rows[0].name;
    card.heading.textContent = card.name === PACKED_NAME ? member : `${card.name}: ${member}`;
  }
  const loadDrawing = (member) => inTurn(() => ask("drawing", { id, member }));
  card.finish(view.status, ...views.content(view, loadDrawing), downloadButton(id, card.name));
}

function downloadButton(id, name) {
  const element = button("Download JSON", async () => {
    try {
      saveAs(`${name}.json`, await resultInPieces(id));
    } catch (error) {
      element.after(make("p", "failed", error.message));
    }
  });
  return element;
}

async function resultInPieces(id) {
  const pieces = [];
  let offset = 0;
  while (true) {
    const { text } = await ask("download", { id, offset });
    if (!text) return pieces;
    pieces.push(text);
    offset += text.length;
  }
}
