// Files that are chosen together go as one tar.gz, so that the solver pairs puzzles with answers.
import { refusal } from "./api.js";
import { checkReadable } from "./upload.js";

export const PACKED = "chosen-files.tar.gz";
const [MOST_FILES, MOST_MIB, BLOCK] = [25000, 128, 512];
const encoded = (text) => new TextEncoder().encode(text);

export async function pack(chosen) {
  if (chosen.length > MOST_FILES || chosen.reduce((sum, { file }) => sum + file.size, 0) > MOST_MIB << 20) {
    throw refusal(`Choose at most ${MOST_FILES.toLocaleString("en")} files and ${MOST_MIB} MiB at a time.`);
  }
  const [pieces, seen] = [[], new Map()];
  for (const { file, path } of chosen) {
    seen.set(path, (seen.get(path) ?? 0) + 1);
    const name = encoded(seen.get(path) > 1 ? `${seen.get(path)}/${path}` : path); // or it would replace its namesake
    if (name.length > 100) pieces.push(...entry(encoded("././@LongLink"), "L", name));
    const content = await file.arrayBuffer().catch(() => checkReadable(file));
    pieces.push(...entry(name, "0", content));
  }
  const tar = new Blob([...pieces, new Uint8Array(2 * BLOCK)]);
  return new File([await new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).blob()], PACKED);
}

// A GNU tar header, the content, and its padding.
function entry(name, type, content) {
  const header = new Uint8Array(BLOCK);
  const octal = (number, digits) => number.toString(8).padStart(digits, "0");
  const fields = { 100: "0000644", 124: octal(content.byteLength, 11), 148: " ".repeat(8), 156: type, 257: "ustar  " };
  header.set(name.slice(0, 100));
  for (const [offset, text] of Object.entries(fields)) header.set(encoded(text), offset);
  header.set(encoded(`${octal(header.reduce((sum, byte) => sum + byte, 0), 6)}\0`), 148);
  return [header, content, new Uint8Array(-content.byteLength & (BLOCK - 1))];
}
