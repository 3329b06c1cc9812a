// Calls `check` in the module named on the command line. All that the library asks of its host is
// `performance.now()`, so the other imports of wasm-bindgen's glue only hand back a handle.
import { readFileSync } from "node:fs";

const HANDLE = 4096;
const host = (name) => {
  if (name.includes("_now_")) return () => performance.now();
  return () => (name.includes("_is_") ? 0 : HANDLE);
};
const glue = new Proxy({}, { get: (_, name) => host(name) });
const imports = new Proxy({}, { get: () => glue });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
instance.exports.check();
