// A card takes one upload from its file to its result.
import { ask, isShut, limiter, sleep } from "./api.js";
import { button, byId, make, saveAs } from "./dom.js";
import { remember } from "./memory.js";
import { pack, PACKED } from "./packing.js";
import { upload } from "./upload.js";
import * as views from "./views.js";

const SLOW_SECONDS = 20;
const GIVE_UP_SECONDS = 900;
const asking = limiter(4);

export function addCard(name) {
  const heading = make("h2", "", name === PACKED ? "Files chosen together" : name);
  const badge = make("span", "badge");
  const body = make("div", "");
  const card = make("li", "drop", make("header", "", heading, badge), body);
  byId("drops").prepend(card);
  byId("forget").hidden = false;
  const show = (state, ...content) => {
    card.dataset.state = badge.textContent = state;
    badge.className = `badge ${state}`;
    body.replaceChildren(...content);
  };
  const finish = (state, ...content) => {
    show(state, ...content);
    byId("spoken").textContent = `${heading.textContent}: ${state}. ${content[0].textContent}`;
  };
  const bar = make("progress", "");
  bar.setAttribute("aria-label", heading.textContent);
  show("waiting", bar);
  return { name, heading, bar, show, finish, fail: (text, ...more) => finish("failed", make("p", "", text), ...more) };
}

export async function send(chosen, card = addCard(chosen.length > 1 ? PACKED : chosen[0].file.name)) {
  try {
    const file = chosen.length > 1 ? await pack(chosen) : chosen[0].file;
    const id = await upload(file, chosen.length, (value) => card.show("uploading", Object.assign(card.bar, { value })));
    remember(id);
    follow(id, card);
  } catch (error) {
    const again = button("Try again", () => {
      card.show("waiting", card.bar);
      send(chosen, card);
    });
    card.fail(error.message, ...(error.isFinal || isShut() ? [] : [again]));
  }
}

export async function follow(id, card) {
  card.bar.removeAttribute("value");
  card.show("solving", card.bar);
  const started = Date.now();
  for (let pause = 150; card.bar.isConnected; pause = Math.min(pause * 1.5, 5000)) {
    const view = await asking(() => ask("result", { id })).catch((error) => error);
    if (view.isFinal) return card.fail(view.message);
    if (view.status && view.status !== "waiting") return present(id, card, view);
    const seconds = (Date.now() - started) / 1000;
    if (seconds > GIVE_UP_SECONDS) return card.fail("There is no answer yet. Reload later, or drop the file again.");
    if (seconds > SLOW_SECONDS) {
      const remark = "This is taking longer than usual. The file is stored, and you can come back to this page.";
      card.show("slow", card.bar, make("p", "quiet", view.message ?? remark));
    }
    await sleep(pause);
  }
}

function present(id, card, view) {
  const load = (member) => asking(() => ask("drawing", { id, member }));
  const only = view.count === 1 && !view.summary.unchecked && view.rows[0];
  if (only) card.heading.textContent = card.name === PACKED ? only.name : `${card.name}: ${only.name}`;
  const content = only ? views.puzzle(only, () => load(only.name)) : view.rows ? views.archive(view, load) : views.puzzle(view, load);
  const save = button("Download JSON", () =>
    download(id, card.name).catch((error) => save.after(make("p", "failed", error.message))),
  );
  card.finish(only ? only.status : view.rows ? views.verdictOf(view) : view.status, ...content, ...views.skipped(view), save);
}

async function download(id, name) {
  const pieces = [];
  for (let offset = 0, text; (text = (await ask("download", { id, offset })).text); offset += text.length) {
    pieces.push(text);
  }
  saveAs(`${name}.json`, pieces);
}
