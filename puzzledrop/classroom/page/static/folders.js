// The files that were dragged to the page, each with its path, and those inside any folder.
export async function filesIn({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return named(files);
  return (await Promise.all(entries.map(below))).flat();
}

export const named = (files) => [...files].map((file) => ({ file, path: file.name }));

async function below(entry) {
  if (entry.isFile) return [{ file: await new Promise(entry.file.bind(entry)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const children = [];
  // A browser gives a folder's entries a hundred at a time.
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) children.push(...some);
  return (await Promise.all(children.filter(({ name }) => !name.startsWith(".")).map(below))).flat();
}
