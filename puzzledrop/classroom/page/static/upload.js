// Signs for a file, and sends it straight to the bucket.
import { ask, backOff, isPassing, limiter, refusal } from "./api.js";

const TRIES = 3;
const STALLED_SECONDS = 45;
const inTurn = limiter(4);

// Gives the upload's id. Each form is signed just before its turn, so that none expires unused.
export const upload = (file, count, onProgress) =>
  inTurn(async () => {
    await checkReadable(file);
    const [form] = (await ask("sign", { files: [{ name: file.name, size: file.size, count }] })).uploads;
    if (form.refusal) throw refusal(form.refusal);
    for (let attempt = 0; ; await backOff(attempt)) {
      const status = await post(form, file, onProgress);
      if (status >= 200 && status < 300) return form.id;
      await checkReadable(file);
      if (status === 507) throw new Error("The server's disk is full. Tell the person who runs it.");
      if (!isPassing(status) || ++attempt === TRIES) throw new Error("The upload did not get through.");
    }
  });

// A browser refuses to read a file that has changed since it was chosen.
export async function checkReadable(file) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw refusal(`${file.name} has changed or moved since you chose it. Choose it again.`);
  });
}

function post({ url, fields }, file, onProgress) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append("file", file, "upload"); // S3 ignores every field after the file
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    let watchdog;
    const giveUp = () => {
      reject(new Error("The upload stalled."));
      request.abort();
    };
    const progressed = ({ loaded, total }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, STALLED_SECONDS * 1000);
      onProgress(loaded / total);
    };
    request.upload.addEventListener("progress", progressed);
    request.addEventListener("loadend", () => {
      clearTimeout(watchdog);
      resolve(request.status);
    });
    request.open("POST", url);
    request.send(form);
    progressed({ loaded: 0, total: 1 });
  });
}
