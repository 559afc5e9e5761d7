// Gives a pupil their input, or the hard cases.
import { ask } from "./api.js";
import { button, byId, make, saveAs } from "./dom.js";

const WHY_SINGLY = "Browsers block a zip from this address, so take the files one by one.";

// On plain HTTP away from loopback, Chromium blocks the download of a zip, but not that of a text.
export async function download(action) {
  const place = byId(`${action}-files`);
  let reply;
  try {
    reply = await ask(action, { as_text: !isSecureContext });
  } catch (error) {
    place.replaceChildren(make("p", "failed", error.message));
    return;
  }
  if (reply.files) {
    const items = reply.files.map((file) => make("li", "", button(file.name, () => save(file))));
    const list = make("details", "", make("summary", "", `${items.length} files`), make("ul", "", ...items));
    list.open = action === "input";
    place.replaceChildren(make("p", "quiet", WHY_SINGLY), list);
  } else {
    place.replaceChildren();
    save(reply);
  }
}

function save({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  saveAs(name, [bytes]);
}
