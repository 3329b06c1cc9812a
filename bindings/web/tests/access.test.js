// The page on a phone, by keyboard, to a screen reader and in forced colours.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { address } from "./server.js";
import { DESKTOP, PHONE, cell, jump, open, press, says, settled, stones, text, unfold } from "./site.js";

/** Each with something that shows when it is ready. */
const SCREENS = {
  "moves=b2-b3": "#candidates button",
  "game=connect4&moves=d1&mode=play&you=O": "#hint",
  "game=connect4&moves=a1-d1-a2-d2-b1-d3-a3-d4&mode=review": "#highlights .try",
  "game=gomoku&moves=h8-h9-j10-i9&numbers=on": "#candidates button",
  // A win from the book has its longest sentence once its line is known.
  "game=gomoku&moves=h8-h9-h10-g9": "#candidates button:nth-of-type(2)",
  "moves=b2-b3&mode=puzzle&from=2": "#answer",
  "game=gomoku&mode=setup": "#turn",
};

for (const [name, settings] of Object.entries({
  "a desktop": DESKTOP,
  "a phone in the dark": { ...PHONE, colorScheme: "dark" },
})) {
  test(`every mode passes axe's checks for WCAG 2.2 AA on ${name}`, async () => {
    const page = await open("", { ...settings, bypassCSP: true });
    await page.addScriptTag({ content: axe.source });
    for (const name of ["Open a game", "Share", "Change the rules"]) await unfold(page, name);
    for (const [link, ready] of Object.entries(SCREENS)) {
      await jump(page, `v=1&${link}`);
      await page.waitForSelector(ready);
      if (await page.isVisible("#effort"))
        await page.evaluate(() => document.querySelector("[data-thinking=true] #effort")?.click());
      // Fifteen cells across a phone cannot each be 24 pixels wide, so there a move takes a second tap.
      const exclude = settings.isMobile && link.includes("gomoku") ? [".cell"] : [];
      const run = (exclude) =>
        window.axe.run({ exclude }, { rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] });
      const { violations } = await page.evaluate(run, exclude);
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
        link,
      );
    }
  });
}

for (const viewport of [
  { width: 360, height: 700 },
  { width: 320, height: 620 },
  { width: 740, height: 360 },
]) {
  test(`the board, the result and the next action are on a screen of ${viewport.width}×${viewport.height}`, async () => {
    const page = await open("", { ...PHONE, viewport });
    for (const [link, action] of Object.entries(SCREENS)) {
      // A page that has just lost a game also offers the way back to it, which is not what is measured here.
      await page.goto("about:blank");
      await page.goto(`${address}#v=1&${link}`);
      await page.waitForSelector(action);
      for (const part of ["#board", "#headline", "#undo", action]) {
        const { x, y, width, height } = await page.locator(part).first().boundingBox();
        assert.ok(
          x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height,
          `${part} in ${link}`,
        );
      }
      assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, viewport.width), link);
    }
  });
}

test("on a phone a gomoku move takes two taps", async () => {
  const page = await open("#v=1&game=15,15,5&rules=exact&values=off", PHONE);
  assert.equal(await page.inputValue("#preset"), "Gomoku, exactly five");
  await cell(page, "h7").tap();
  await cell(page, "h8").tap();
  assert.match(await text(page, "aim"), /^h8/);
  assert.ok(!(await stones(page)).includes("X"));
  await cell(page, "h8").tap();
  assert.equal((await stones(page)).indexOf("X"), 112);
});

test("a double click, a double tap or a held key makes one move", async () => {
  const count = async (page) => (await stones(page)).replaceAll(".", "").length;
  const page = await open("#v=1&game=connect4&values=off");
  await cell(page, "column 4, row 6").dblclick();
  assert.equal(await count(page), 1);
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.equal(await count(page), 2);
  await jump(page, "v=1&mode=setup");
  await cell(page, "b2").dblclick();
  assert.equal(await count(page), 1);

  // Both taps are made in one go, so that a slow machine cannot draw them apart.
  const phone = await open("#v=1&game=connect4&values=off", PHONE);
  await cell(phone, "column 4, row 6").evaluate((button) => {
    const taps = [1, 2].map(() => new MouseEvent("click", { detail: 1 }));
    button.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
    for (const tap of taps) button.dispatchEvent(tap);
  });
  assert.equal(await count(phone), 1);
});

test("the keyboard plays, and each move and result is announced", async () => {
  const page = await open("#v=1&mode=play");
  for (const key of [...Array(7).fill("Tab"), "ArrowDown", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await says(page, "announcements", "Move 1: X played a1. O to move.Move 2: O played b2. X to move.");
  assert.equal(await page.getAttribute("#announcements", "role"), "log");
  await press(page, "Analyse");
  await says(page, "announcements", "Perfect play draws.");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await stones(page), "......X..");
  await settled(page);
  await page.locator("#candidates button").last().press("Enter");
  assert.notEqual(await page.evaluate(() => document.activeElement.tagName), "BODY");
});

/** How many of a cell's pixels `change` alters by a contrast of 3:1 or more, for each pixel of its side. */
async function changedPixels(page, place, change) {
  const clip = await cell(page, place).boundingBox();
  const shoot = async () => [...(await page.screenshot({ clip }))];
  const before = await shoot();
  await change();
  const count = await page.evaluate(
    async (files) => {
      const linear = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
      const luminances = async (file) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(file)]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const { data } = pen.getImageData(0, 0, image.width, image.height);
        const at = (start) =>
          0.2126 * linear(data[start]) + 0.7152 * linear(data[start + 1]) + 0.0722 * linear(data[start + 2]);
        return Array.from({ length: data.length / 4 }, (_, pixel) => at(4 * pixel) + 0.05);
      };
      const [one, other] = await Promise.all(files.map(luminances));
      return one.filter((own, at) => Math.max(own / other[at], other[at] / own) >= 3).length;
    },
    [before, await shoot()],
  );
  return count / clip.width;
}

for (const colours of [
  { colorScheme: "light" },
  { colorScheme: "dark" },
  { colorScheme: "dark", forcedColors: "active" },
]) {
  test(`the focus and the last move stand out on every board (${Object.values(colours)})`, async () => {
    const page = await open("", { ...DESKTOP, ...colours });
    for (const [game, moves, place] of [
      ["3,3,3", "b2-a1", "b2"],
      ["connect4", "d1-a1", "column 4, row 1"],
      ["gomoku", "h8-a1", "h8"],
    ]) {
      await jump(page, `v=1&game=${game}&moves=${moves}&values=off`);
      await page.keyboard.press("Shift");
      // A line two pixels thick round the cell is eight sides' worth.
      assert.ok((await changedPixels(page, place, () => cell(page, place).focus())) >= 6, `the focus in ${game}`);
      await cell(page, place).blur();
      assert.ok(
        (await changedPixels(page, place, () => page.keyboard.press("ArrowLeft"))) >= 3,
        `the last move in ${game}`,
      );
    }
  });
}
