// Requests to the page's function.
import { shut } from "./dom.js";
import { link, memory } from "./memory.js";
import { isTransient, withRetries } from "./retrying.js";

const MAX_ATTEMPTS = 8;
const TIMEOUT_SECONDS = 60;

// An error after which trying again is no use.
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function ask(action, fields, maxAttempts = MAX_ATTEMPTS) {
  const body = JSON.stringify({ link, visitor: memory.visitor, ...fields });
  const { status, reply } = await withRetries(() => post(action, body), maxAttempts);
  if (status === 200) return reply;
  if (isTransient(status)) throw new Error("The server did not answer.");
  if (status === 401) shut(reply.message);
  throw new Refusal(reply.message, status);
}

// This never gives up, since a pupil's page can do nothing without the reply.
export const askAboutLink = () => ask("link", {}, Infinity);

async function post(action, body) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      signal: controller.signal,
    });
    return { status: response.status, reply: await response.json() };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}
