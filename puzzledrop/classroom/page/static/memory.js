// The visitor's secret and their list stay in this browser. The link itself is never stored.
export const MAX_REMEMBERED = 300;
export const link = location.hash.slice(1);
const storageKey = `puzzledrop:${shortHash(link)}`; // each link has a list of its own
export const memory = recall();

// It is too short to be of use for finding the link.
function shortHash(text) {
  let hash = 0;
  for (const character of text) hash = (hash * 31 + character.charCodeAt(0)) >>> 0;
  return hash;
}

function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function recall() {
  const fresh = { visitor: newSecret(), drops: [] };
  try {
    if (!localStorage.getItem(storageKey)) localStorage.setItem(storageKey, JSON.stringify(fresh));
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return fresh; // storage is off, so the list lasts until a reload
  }
}

export function remember(id) {
  const stored = recall(); // another tab may have added some
  if (stored.visitor !== memory.visitor) return;
  try {
    const drops = [...stored.drops, id].slice(-MAX_REMEMBERED);
    localStorage.setItem(storageKey, JSON.stringify({ visitor: memory.visitor, drops }));
  } catch {
    // Storage is full, so this card lasts until a reload.
  }
}

export function forget() {
  try {
    localStorage.removeItem(storageKey);
    recall(); // makes the new visitor, before another tab can
  } finally {
    location.reload();
  }
}

addEventListener("storage", ({ key, newValue }) => {
  const wasClearedInAnotherTab = key === storageKey && !newValue?.includes(memory.visitor);
  if (wasClearedInAnotherTab) location.reload();
});
