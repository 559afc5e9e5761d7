// Requests to the page's function. A busy or absent server is tried again, with a growing pause.
import { byId } from "./dom.js";
import { link, memory } from "./memory.js";

const TRIES = 8;
const PATIENCE_SECONDS = 60;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const isPassing = (status) => !status || status === 429 || status >= 500;
export const backOff = (attempt) => sleep(Math.min(300 * 2 ** attempt, 15000) * (0.5 + Math.random()));
export const refusal = (message) => Object.assign(new Error(message), { isFinal: true }); // trying again is no use
export const isShut = () => !byId("alert").hidden;

export async function ask(action, fields) {
  const body = JSON.stringify({ link, visitor: memory.visitor, ...fields });
  const request = { method: "POST", body, headers: { "Content-Type": "application/json" } };
  for (let attempt = 0; attempt < TRIES; await backOff(attempt++)) {
    const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    const response = await fetch(`api/${action}`, { ...request, signal }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (!reply || isPassing(response.status)) continue;
    if (response.ok) return reply;
    if (response.status === 401) shut(reply.message);
    throw refusal(reply.message);
  }
  throw new Error("The server did not answer.");
}

export function shut(reason) {
  Object.assign(byId("alert"), { textContent: reason, hidden: false });
  byId("link").textContent = "";
  for (const controls of document.querySelectorAll("fieldset")) controls.disabled = true;
}

// Runs at most so many pieces of work at once. One that hangs holds up no other.
export function limiter(free) {
  const waiting = [];
  return async (work) => {
    if (--free < 0) await new Promise((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}
