// The WebAssembly module, which is ready once this file has been imported.

import { read } from "#host";
import instantiate from "../generated/inarow_js.js";

export * as engine from "../generated/inarow_js.js";

/** Workers are given it as it is, so that it is fetched and compiled once. */
export const compiled = await WebAssembly.compile(await read(new URL("./engine.wasm", import.meta.url)));
await instantiate({ module_or_path: compiled });
