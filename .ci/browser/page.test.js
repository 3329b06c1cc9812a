// Clicks through the explorer in a real browser, and holds each label against `analyse`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const inarow = (...args) => execFileSync(process.env.INAROW, args, { encoding: "utf8" });
const folder = mkdtempSync(join(tmpdir(), "inarow-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(options, settings = {}) {
  const file = join(folder, "page.html");
  inarow("explore", "--output", file, ...options);
  assert.ok(statSync(file).size < 4e6);
  const page = await (await browser.newContext({ offline: true, ...settings })).newPage();
  page.on("pageerror", (error) => assert.fail(error));
  page.on("request", (request) => assert.match(request.url(), /^(file|data):/));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const labels = (page) => page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
const marks = async (page) => (await labels(page)).map((label) => label.match(/: ([XO])/)?.[1] ?? ".").join("");

async function check(page, rules, cols) {
  const board = (await marks(page)).match(new RegExp(`.{${cols}}`, "g")).join("/");
  const analysis = JSON.parse(inarow("analyse", board, "--format", "json", ...rules));
  assert.equal(await page.textContent("#status"), analysis.status);
  assert.match(await page.textContent("#value"), new RegExp(`^${analysis.value}( \\([XO]\\))?$`));
  const shown = await labels(page);
  const cells = analysis.moves.map(({ cell: [row, col], value, plies }) => {
    const verdict = value === "Draw" ? "draw" : value === analysis.to_move ? "win" : "lose";
    const best = analysis.best.some((cell) => cell[0] === row && cell[1] === col) ? ", best" : "";
    assert.equal(shown[row * cols + col].split(": ")[1], `${verdict} in ${plies}${best}`);
    return row * cols + col;
  });
  assert.equal(shown.filter((label) => / in \d/.test(label)).length, cells.length);
  return cells;
}

for (const [rules, cols, from] of [
  [[], 3, []],
  [["--misere", "--first", "o"], 3, []],
  [["--game", "3,4,3"], 4, []],
  [["--game", "3,4,4"], 4, []],
  [["--game", "4,4,4", "--gravity"], 4, []],
  [["--game", "connect4"], 7, ["--from", "XX...XO/OO...XO/XX...OO/XOO..XX/OXX..OX/OXX..OO"]],
]) {
  test(`whole games agree with analyse: ${rules.join(" ")}`, async () => {
    const page = await open([...rules, ...from]);
    const start = await marks(page);
    let seed = 1;
    for (let game = 0; game < 3; game++) {
      for (let cells; (cells = await check(page, rules, cols)).length > 0; ) {
        const before = await marks(page);
        seed = (seed * 48271) % 2147483647;
        await page.locator(".cell").nth(cells[seed % cells.length]).click();
        assert.notEqual(await marks(page), before);
      }
      await page.click("#restart");
      assert.equal(await marks(page), start);
    }
  });
}

test("keys play and undo, and the link restores the position", async () => {
  const page = await open([]);
  for (const key of ["Tab", "ArrowRight", "ArrowDown", "Enter", "ArrowUp", "Space", "ArrowLeft", "Enter", "u"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await marks(page), ".O..X....");
  const other = await page.context().newPage();
  await other.goto(page.url());
  assert.equal(await marks(other), ".O..X....");
  await other.click("#undo");
  assert.equal(await marks(other), "....X....");
});

test("a bad link stays text", async () => {
  const page = await open([]);
  await page.goto(`${page.url()}#b2-<b>b2</b>`);
  await page.reload();
  assert.match(await page.textContent("#notice"), /^Move 2 of the link/);
  assert.equal(await page.locator("#notice *").count(), 0);
  assert.equal(await marks(page), "....X....");
});

test("on a phone the board fits, and a tap anywhere in a column drops a stone", async () => {
  const phone = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };
  const page = await open(["--game", "4,4,4", "--gravity"], phone);
  await page.locator(".cell").first().tap();
  assert.equal(await marks(page), "............X...");
  assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth), 360);
});
