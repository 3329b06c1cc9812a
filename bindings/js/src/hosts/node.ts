// Files and workers in Node.js.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type { Helper, Reply } from "../messages.js";

export async function read(address: URL): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await readFile(address));
}

export function startHelper(hear: (reply: Reply) => void): Helper {
  // The program's own flags, such as --input-type, are not for this file.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear);
  worker.on("error", (error) => hear({ error: error.message }));
  return {
    post: (message) => worker.postMessage(message),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => void worker.terminate(),
  };
}
