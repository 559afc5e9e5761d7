// Requests to the page's function. A busy or absent server is tried again, with a growing pause.
import { shut } from "./dom.js";
import { link, memory } from "./memory.js";
import { backOff } from "./pacing.js";

const MAX_ATTEMPTS = 8;
const TIMEOUT_SECONDS = 60;

// An error after which trying again is no use.
export class Refusal extends Error {}

// A request that got no reply at all has the status 0.
export const isTransient = (status) => status === 0 || status === 429 || status >= 500;

export async function ask(action, fields) {
  const body = JSON.stringify({ link, visitor: memory.visitor, ...fields });
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { status, reply } = await post(action, body);
    if (status === 200) return reply;
    if (status === 401) shut(reply.message);
    if (!isTransient(status)) throw new Refusal(reply.message);
    await backOff(attempt);
  }
  throw new Error("The server did not answer.");
}

async function post(action, body) {
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
    return { status: response.status, reply: await response.json() };
  } catch {
    return { status: 0 };
  }
}
