// Bytes to text, by the command line's rules: a byte-order mark, else SGF's own word, else a guess.

import { read } from "#host";
import instantiate, { guess } from "../generated/inarow_charset.js";

const LARGEST_FILE = 1 << 20;
const MARKS = { "utf-8": "\xEF\xBB\xBF", "utf-16le": "\xFF\xFE", "utf-16be": "\xFE\xFF" };
/** So many bytes are looked at for what the file says of itself. */
const OPENING = 1 << 13;

/** The text of a file of at most 1 MiB, in whatever encoding it was saved. */
export async function decode(bytes: Uint8Array): Promise<string> {
  if (bytes.length > LARGEST_FILE) throw new RangeError("the file is over 1 MiB, too large for one game");
  const opening = String.fromCharCode(...bytes.subarray(0, OPENING));
  const [marked] = Object.entries(MARKS).find(([, mark]) => opening.startsWith(mark)) ?? [];
  if (!marked && opening.includes("\0")) throw new Error("the file holds zero bytes, as no text does");
  const encoding = marked ?? namedInSgf(opening) ?? (isUtf8(bytes) ? "utf-8" : await guessed(bytes));
  return new TextDecoder(encoding).decode(bytes);
}

function namedInSgf(opening: string): string | undefined {
  const [, label] = opening.match(/^\s*\(\s*;.*?(?<![A-Za-z])CA\[(.*?)\]/s) ?? [];
  if (label === undefined) return;
  try {
    // A record that could be read this far is not in UTF-16, whatever it says.
    return new TextDecoder(label).encoding.replace(/^utf-16.*/, "utf-8");
  } catch {
    throw new Error(`CA[${label.slice(0, 40)}] is no encoding that we know`);
  }
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

async function guessed(bytes: Uint8Array): Promise<string> {
  await instantiate({ module_or_path: await read(new URL("./charset.wasm", import.meta.url)) });
  return guess(bytes);
}
