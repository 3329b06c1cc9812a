// Opens the site in Chromium, and does there what a user does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";
import { address } from "./server.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const faults = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => browser.close());

/** A new user's page, which has not gone anywhere yet. */
export async function blank(settings = DESKTOP) {
  const page = await (await browser.newContext(settings)).newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!request.url().replace("blob:", "").startsWith(new URL(address).origin)) faults.push(request.url());
  });
  return page;
}

export async function open(link = "", settings = DESKTOP) {
  const page = await blank(settings);
  await page.goto(address + link);
  await page.waitForSelector(".cell");
  return page;
}

export async function reload(page) {
  await page.reload();
  await page.waitForSelector(".cell");
}

export const text = (page, id) => page.textContent(`#${id}`);
/** Waits until the part says what is expected. */
export const says = (page, id, expected) =>
  page.locator(`#${id}`, { hasText: expected }).waitFor({ state: "attached" });
export const settled = (page) => page.waitForSelector("[data-thinking=false]");
export const labels = (page) => page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
export const cell = (page, place) => page.locator(`.cell[aria-label^="${place}:"]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
export const unfold = (page, name) => page.locator("summary", { hasText: name }).click();

export async function stones(page) {
  const marks = { X: "X", Red: "X", Black: "X", O: "O", Yellow: "O", White: "O", empty: "." };
  return (await labels(page)).map((label) => marks[label.match(/: (\w+)/)[1]]).join("");
}

/** Puts a link in the address, without waiting for any search. */
export function jump(page, link) {
  return page.evaluate((link) => void (location.hash = link), link);
}

export async function follow(page, link) {
  await jump(page, link);
  await settled(page);
}

export async function paste(page, text) {
  if (!(await page.isVisible("#text"))) await unfold(page, "Open a game");
  await page.fill("#text", text);
  await press(page, "Open");
}

export function upload(page, buffer) {
  return page.setInputFiles("#file", { name: "game", mimeType: "text/plain", buffer });
}

export async function copied(page, button) {
  if (!(await page.isVisible("#save"))) await unfold(page, "Share");
  await press(page, button);
  return page.inputValue("#copied");
}
