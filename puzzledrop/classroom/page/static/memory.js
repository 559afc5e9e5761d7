// The visitor's secret and their list stay in this browser. The link itself is never stored.
export const REMEMBERED = 300;
export const link = location.hash.slice(1);
// Each link has a list of its own. This short hash is of no use for finding the link.
const shelf = `puzzledrop:${[...link].reduce((sum, sign) => (sum * 31 + sign.charCodeAt(0)) >>> 0, 0)}`;
export const memory = recall();

function recall() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  const fresh = { visitor: bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""), drops: [] };
  try {
    if (!localStorage.getItem(shelf)) localStorage.setItem(shelf, JSON.stringify(fresh));
    return JSON.parse(localStorage.getItem(shelf));
  } catch {
    return fresh; // storage is off, so the list lasts until a reload
  }
}

export function remember(id) {
  const stored = recall(); // another tab may have added some
  if (stored.visitor !== memory.visitor) return;
  try {
    const drops = [...stored.drops, id].slice(-REMEMBERED);
    localStorage.setItem(shelf, JSON.stringify({ visitor: memory.visitor, drops }));
  } catch {}
}

export function forget() {
  try {
    localStorage.removeItem(shelf);
    recall(); // makes the new visitor, before another tab can
  } finally {
    location.reload();
  }
}

addEventListener("storage", ({ key, newValue }) => {
  if (key === shelf && !newValue?.includes(memory.visitor)) location.reload(); // cleared in another tab
});
