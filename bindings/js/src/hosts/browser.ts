// Files and workers in a browser.

import script from "../../generated/browser-worker.txt";
import type { Helper, Reply } from "../messages.js";

/** A download is given up when nothing has come for so long. */
const STALL_MILLIS = 15_000;

/** A blob needs no bundler's help, no network, and no server of the page's own origin. */
const workerAddress = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

export async function read(address: URL, cache: RequestCache = "default"): Promise<Uint8Array<ArrayBuffer>> {
  const download = new AbortController();
  const watch = (): number => self.setTimeout(() => download.abort(new Error("the download stalled")), STALL_MILLIS);
  let watchdog = watch();
  try {
    const response = await fetch(address, { cache, signal: download.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${address}`);
    const reader = response.body!.getReader();
    const chunks: BlobPart[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      clearTimeout(watchdog);
      watchdog = watch();
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } finally {
    clearTimeout(watchdog);
  }
}

export function startHelper(hear: (reply: Reply) => void): Helper {
  const worker = new Worker(workerAddress);
  worker.onmessage = ({ data }): void => hear(data);
  worker.onerror = ({ message }): void =>
    hear({ error: message || "the worker did not start: is worker-src blob: allowed?" });
  return {
    post: (message) => worker.postMessage(message),
    setBusy: () => undefined,
    end: () => worker.terminate(),
  };
}
