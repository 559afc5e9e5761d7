// Signs for a file, and sends it straight to the bucket.
import { ask, Refusal } from "./api.js";
import { limiter } from "./pacing.js";
import { withRetries } from "./retrying.js";

const MAX_ATTEMPTS = 3;
const STALLED_SECONDS = 45;
const inTurn = limiter(4);

// Gives the upload's id. `count` is how many files are packed in this one.
export function upload(file, count, onProgress) {
  // A form is signed only when its turn has come, so that none expires unused.
  return inTurn(async () => {
    await checkReadable(file);
    const form = await signedForm(file, count);
    await postWithRetries(form, file, onProgress);
    return form.id;
  });
}

// A browser refuses to read a file that has changed since it was chosen.
export async function checkReadable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Refusal(`${file.name} has changed or moved since you chose it. Choose it again.`);
  }
}

async function signedForm({ name, size }, count) {
  const reply = await ask("sign", { files: [{ name, size, count }] });
  const [form] = reply.uploads;
  if (form.refusal) throw new Refusal(form.refusal);
  return form;
}

async function postWithRetries(form, file, onProgress) {
  async function send() {
    const status = await post(form, file, onProgress);
    const isStored = status >= 200 && status < 300;
    if (!isStored) await checkReadable(file);
    return { status, isStored };
  }

  const { status, isStored } = await withRetries(send, MAX_ATTEMPTS);
  if (status === 507) throw new Error("The server's disk is full. Tell the person who runs it.");
  if (!isStored) throw new Error("The upload did not get through.");
}

// Gives the reply's status.
function post({ url, fields }, file, onProgress) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append("file", file, "upload"); // S3 ignores every field after the file

  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    let watchdog;

    function giveUp() {
      reject(new Error("The upload stalled."));
      request.abort();
    }

    function progressed(fraction) {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, STALLED_SECONDS * 1000);
      onProgress(fraction);
    }

    request.upload.addEventListener("progress", ({ loaded, total }) => progressed(loaded / total));
    request.addEventListener("loadend", () => {
      clearTimeout(watchdog);
      resolve(request.status);
    });
    request.open("POST", url);
    request.send(body);
    progressed(0);
  });
}
