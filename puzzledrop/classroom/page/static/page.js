// Starts the page, as the drop page or as a pupil's exercise.
import { ask, shut } from "./api.js";
import * as choosing from "./choosing.js";
import { byId } from "./dom.js";
import * as exercise from "./exercise.js";
import { link } from "./memory.js";

const isPupils = link.includes(".pupil.");

function describe(reply) {
  const until = reply.expires ? new Date(reply.expires).toLocaleDateString(undefined, { dateStyle: "medium" }) : "the server stops";
  byId("link").textContent = `This link is ${isPupils ? "yours alone" : `for ${reply.name}`}, and works until ${until}.`;
  if (isPupils) exercise.start(reply);
}

for (const part of document.querySelectorAll(isPupils ? ".dropping" : "#exercise")) part.remove();
if (!isPupils) choosing.start();
addEventListener("hashchange", () => location.reload());
if (link) ask("link").then(describe, (error) => isPupils && shut(error.message));
else shut("This page needs a link that ends in # and a code. Ask for one, and open all of it.");
