// Files that are chosen together go as one tar.gz, so that the solver pairs puzzles with answers.
import { Refusal } from "./api.js";
import { checkReadable } from "./upload.js";

export const PACKED_NAME = "chosen-files.tar.gz";
const MAX_FILES = 25000;
const MAX_MIB = 128;

const BLOCK = 512;
const NAME_BYTES = 100;
const OFFSETS = { mode: 100, size: 124, checksum: 148, type: 156, magic: 257 };
const FILE_TYPE = "0";
const LONG_NAME_TYPE = "L"; // its content is the name of the next entry

const encoded = (text) => new TextEncoder().encode(text);
const octal = (number, digits) => number.toString(8).padStart(digits, "0");

export async function pack(chosen) {
  const size = chosen.reduce((sum, { file }) => sum + file.size, 0);
  if (chosen.length > MAX_FILES || size > MAX_MIB * 2 ** 20) {
    throw new Refusal(`Choose at most ${MAX_FILES.toLocaleString("en")} files and ${MAX_MIB} MiB at a time.`);
  }
  const tar = await asTar(chosen);
  return new File([await compressed(tar)], PACKED_NAME);
}

// Safari before 16.4 cannot compress. The solver knows a plain tar by its content, whatever its name.
function compressed(blob) {
  if (!window.CompressionStream) return blob;
  const gzipped = blob.stream().pipeThrough(new CompressionStream("gzip"));
  return new Response(gzipped).blob();
}

async function asTar(chosen) {
  const pieces = [];
  const timesSeen = new Map();
  for (const { file, path } of chosen) {
    const times = (timesSeen.get(path) ?? 0) + 1;
    timesSeen.set(path, times);
    // A second file of the same name gets a folder, or it would replace the first.
    const name = encoded(times > 1 ? `${times}/${path}` : path);
    if (name.length > NAME_BYTES) pieces.push(...entry(encoded("././@LongLink"), LONG_NAME_TYPE, name));
    const content = await file.arrayBuffer().catch(() => checkReadable(file));
    pieces.push(...entry(name, FILE_TYPE, content));
  }
  const endOfArchive = new Uint8Array(2 * BLOCK);
  return new Blob([...pieces, endOfArchive]);
}

// Gives a GNU tar header, the content, and the padding that fills its last block.
function entry(name, type, content) {
  const size = content.byteLength;
  const header = new Uint8Array(BLOCK);
  header.set(name.slice(0, NAME_BYTES));
  header.set(encoded("0000644"), OFFSETS.mode);
  header.set(encoded(octal(size, 11)), OFFSETS.size);
  header.set(encoded(type), OFFSETS.type);
  header.set(encoded("ustar  "), OFFSETS.magic);
  // The checksum is taken with spaces in its own place.
  header.set(encoded(" ".repeat(8)), OFFSETS.checksum);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.set(encoded(`${octal(checksum, 6)}\0`), OFFSETS.checksum);
  const padding = new Uint8Array(Math.ceil(size / BLOCK) * BLOCK - size);
  return [header, content, padding];
}
