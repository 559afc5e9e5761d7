// Sends a request again while the server is busy or absent, and says so on the page.
import { byId } from "./dom.js";
import { backOff } from "./pacing.js";

const MESSAGE = "The server is busy or out of reach. Trying again…";
let troubled = 0; // how many requests are being tried again

// A request that got no reply at all has the status 0. A full disk (507) does not pass by itself.
export const isTransient = (status) => status === 0 || status === 429 || (status >= 500 && status !== 507);

// `send` gives an object with a `status`. This gives the last of those.
export async function withRetries(send, maxAttempts) {
  let outcome = await send();
  if (!isTransient(outcome.status)) return outcome;
  countTroubled(1);
  try {
    for (let attempt = 1; attempt < maxAttempts && isTransient(outcome.status); attempt++) {
      await backOff(attempt);
      outcome = await send();
    }
    return outcome;
  } finally {
    countTroubled(-1);
  }
}

function countTroubled(change) {
  troubled += change;
  const message = troubled ? MESSAGE : "";
  // A screen reader would repeat a text that is set again.
  if (byId("retrying").textContent !== message) byId("retrying").textContent = message;
}
