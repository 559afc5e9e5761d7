// Lists chosen files as `{ file, path }`. Only a file from a dragged folder has more than its name as its path.
export const named = (files) => [...files].map((file) => ({ file, path: file.name }));

// Gives the files that were dragged to the page, and those inside any folder among them.
export async function filesIn({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return named(files);
  return filesOfAll(entries);
}

async function filesOfAll(entries) {
  const lists = await Promise.all(entries.map(filesOf));
  return lists.flat();
}

async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const children = await childrenOf(entry);
  return filesOfAll(children.filter((child) => !child.name.startsWith(".")));
}

// A browser gives a folder's entries a hundred at a time.
async function childrenOf(folder) {
  const reader = folder.createReader();
  const children = [];
  while (true) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return children;
    children.push(...batch);
  }
}
