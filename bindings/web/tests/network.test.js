// What the page fetches, and what it does when that fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { address, dist, reply, served } from "./server.js";
import { blank, cell, open, press, reload, says, settled, text } from "./site.js";

/** What release 0.1.0 fetched before it could analyse 3×3, gzipped. */
const FIRST_LOAD_BYTES = 1_038_879;
const BOOK = "connect4.book";
/** No search finds this in the page's few seconds. */
const FROM_THE_BOOK = "Red can force a win in 41 moves";

const isControlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const extras = () => [...new Set(served.files)].filter((file) => /\.(book|bin)$|charset/.test(file)).sort();

test("3×3 fetches no book or network, and no more than it ever did", async () => {
  const page = await open();
  for (const mode of ["Play", "Review", "Analyse"]) await press(page, mode);
  await settled(page);
  await isControlled(page);
  assert.deepEqual(extras(), []);
  const sizes = [...new Set(served.files)].map((file) => gzipSync(readFileSync(new URL(file, dist))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total <= FIRST_LOAD_BYTES, `${total} bytes`);
});

test("Connect Four fetches its own files, and can then be reloaded without a network", async () => {
  const page = await open("#v=1&game=connect4");
  await says(page, "perfect", FROM_THE_BOOK);
  assert.deepEqual(extras(), ["advice-gravity.bin", BOOK]);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  while (!(await page.evaluate(async (book) => !!(await caches.match(book)), BOOK))) await page.waitForTimeout(50);
  served.interfere = (_, response) => response.destroy();
  await cell(page, "column 4, row 6").click();
  await reload(page);
  await says(page, "perfect", "Red can force a win in 40 moves");
});

test("gomoku fetches its own files, and Black's win comes from its book", async () => {
  const page = await open("#v=1&game=gomoku&moves=h8-i9");
  await says(page, "perfect", /Black can force a win.*Playing \w+ wins/);
  assert.deepEqual(extras(), ["advice-open.bin", "gomoku.book", "threats.bin"]);
});

const book = readFileSync(new URL(BOOK, dist));
const TROUBLES = {
  "is not found": (response) => reply(response, BOOK, undefined),
  "is cut off": (response) => response.destroy(),
  "comes damaged": (response) => reply(response, BOOK, book.subarray(0, 99_999)),
};

for (const [name, trouble] of Object.entries(TROUBLES)) {
  test(`if the book ${name}, analysis goes on, says so, and recovers`, async () => {
    served.interfere = (file, response) => file === BOOK && trouble(response);
    const page = await open();
    await isControlled(page);
    await page.selectOption("#preset", "Connect Four");
    await says(page, "missing", "The opening book has not arrived");
    await page.waitForSelector("#candidates .estimate");
    served.interfere = undefined;
    await says(page, "perfect", FROM_THE_BOOK);
    assert.equal(await text(page, "missing"), "");
  });
}

test("if the book stalls, analysis goes on, and the download is given up and tried again", async () => {
  served.interfere = (file, response) => file === BOOK && (response.writeHead(200).write(book.subarray(0, 9999)), true);
  const page = await blank();
  await page.clock.install();
  await page.goto(`${address}#v=1&game=connect4`);
  await says(page, "missing", "The opening book has not arrived");
  await page.waitForSelector("#candidates .estimate");
  served.interfere = undefined;
  await page.clock.fastForward(20_000);
  await says(page, "perfect", FROM_THE_BOOK);
});

test("a game that is first chosen offline is analysed, and gets its files when the network is back", async () => {
  const page = await open("", { serviceWorkers: "block" });
  await settled(page);
  await page.context().setOffline(true);
  await page.selectOption("#preset", "Connect Four");
  await says(page, "missing", "has not arrived");
  await page.waitForSelector("#candidates .estimate");
  await page.context().setOffline(false);
  await says(page, "perfect", FROM_THE_BOOK);
});

test("an engine that does not load is reported", async () => {
  served.interfere = (file, response) => file === "engine.wasm" && reply(response, file, undefined);
  const page = await blank();
  await page.goto(address);
  await says(page, "problem", /The engine did not load: .*404/);
});

for (const [name, other] of Object.entries({ "has no such script": undefined, "answers every path": "<p>anything" })) {
  test(`the service worker gives way to a later site that ${name}`, async () => {
    const page = await open();
    await isControlled(page);
    const files = {
      "index.html": '<h1>Another site</h1><script src="main.js"></script>',
      "main.js": 'document.title = "its own"',
    };
    served.interfere = (file, response) => reply(response, file, files[file] ?? other);
    await page.reload();
    assert.deepEqual([await page.textContent("h1"), await page.title()], ["Another site", "its own"]);
    const traces = async () => (await navigator.serviceWorker.getRegistrations()).length + (await caches.keys()).length;
    while (await page.evaluate(traces)) await page.waitForTimeout(50);
  });
}
