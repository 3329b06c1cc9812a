// Serves the built site from a folder of a plain server, and opens it in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

export const dist = new URL("../dist/", import.meta.url);
export const inarow = (...args) => JSON.parse(execFileSync(process.env.INAROW, [...args, "--format", "json"]));
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
export const served = { files: [], isDown: false };
const server = createServer(async (request, response) => {
  if (served.isDown) return request.destroy();
  const file = request.url.slice(FOLDER.length) || "index.html";
  served.files.push(file);
  const body = await readFile(new URL(file, dist)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  Object.assign(served, { files: [], isDown: false });
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser.close();
  server.close();
});

export async function open(link = "", settings = DESKTOP) {
  const page = await (await browser.newContext(settings)).newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(new URL(address).origin) || faults.push(request.url()));
  await page.goto(address + link);
  await page.waitForSelector(".cell");
  return page;
}

export const settled = (page) => page.waitForSelector("[data-thinking=false]", { timeout: 60_000 });
export const labels = (page) => page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
export const cell = (page, place) => page.locator(`.cell[aria-label^="${place}:"]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const unfold = (page, name) => page.locator("summary", { hasText: name }).click();

export async function stones(page) {
  const marks = { X: "X", Red: "X", O: "O", Yellow: "O", empty: "." };
  return (await labels(page)).map((label) => marks[label.match(/: (\w+)/)[1]]).join("");
}

export async function follow(page, link) {
  await page.evaluate((link) => void (location.hash = link), link);
  await settled(page);
}

export async function paste(page, text) {
  if (!(await page.isVisible("#text"))) await unfold(page, "Open a game");
  await page.fill("#text", text);
  await press(page, "Open");
}
