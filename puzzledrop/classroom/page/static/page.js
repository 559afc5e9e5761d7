// Starts the page, as the drop page or as a pupil's exercise.
import { askAboutLink } from "./api.js";
import * as fileChooser from "./file_chooser.js";
import { byId, make, shut } from "./dom.js";
import * as exercise from "./exercise.js";
import { link } from "./memory.js";

const isPupilsLink = link.includes(".pupil.");

function describeLink({ name, pupil, expires }) {
  // In a `bdi`, a name that is written from the right does not reorder the sentence.
  const owner = make("b", "", make("bdi", "", pupil || name));
  const alone = pupil ? " alone" : "";
  let until = "the server stops";
  if (expires) until = new Date(expires).toLocaleDateString(undefined, { dateStyle: "medium" });
  byId("link").replaceChildren("This link is for ", owner, `${alone}, and works until ${until}.`);
}

async function openLink() {
  let reply;
  try {
    reply = await askAboutLink();
  } catch (error) {
    // Files can be dropped without this reply, but an exercise cannot be shown.
    if (isPupilsLink) shut(error.message);
    return;
  }
  describeLink(reply);
  if (isPupilsLink) exercise.start(reply);
}

if (isPupilsLink) {
  for (const element of document.querySelectorAll(".dropping")) element.remove();
} else {
  byId("exercise").remove();
  fileChooser.start();
}
addEventListener("hashchange", () => location.reload());
if (link) openLink();
else shut("This page needs a link that ends in # and a code. Ask for one, and open all of it.");
