// Serves the built site from a folder of a plain server.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, afterEach } from "node:test";

export const dist = new URL("../dist/", import.meta.url);
export const inarow = (...args) => JSON.parse(execFileSync(process.env.INAROW, [...args, "--format", "json"]));

const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** `files` are those asked for. `interfere(file, response)` returns true if it has dealt with the request. */
export const served = { files: [], interfere: undefined };

export function reply(response, file, body) {
  const type = TYPES[extname(file)] ?? "application/octet-stream";
  return response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
}

const server = createServer(async (request, response) => {
  const file = request.url.slice(FOLDER.length) || "index.html";
  served.files.push(file);
  if (!served.interfere?.(file, response))
    reply(response, file, await readFile(new URL(file, dist)).catch(() => undefined));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;

afterEach(() => Object.assign(served, { files: [], interfere: undefined }));
after(() => server.close().closeAllConnections());
