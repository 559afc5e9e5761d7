// Starts the page.
import { ask, shut } from "./api.js";
import "./choosing.js";
import { byId } from "./dom.js";
import { link } from "./memory.js";

function describe({ name, expires }) {
  const until = expires ? new Date(expires).toLocaleDateString(undefined, { dateStyle: "medium" }) : "the server stops";
  byId("link").textContent = `This link is for ${name}, and works until ${until}.`;
}

addEventListener("hashchange", () => location.reload());
if (link) ask("link").then(describe, () => {});
else shut("This page needs a link that ends in # and a code. Ask for one, and open all of it.");
