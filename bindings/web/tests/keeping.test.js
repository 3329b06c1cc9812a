// No single action loses a game.
import assert from "node:assert/strict";
import { test } from "node:test";
import { address } from "./server.js";
import { cell, jump, open, paste, press, reload, stones, unfold } from "./site.js";

const GAME = "moves=b2-b3-a1-c3-a3";
const END = "XOO.X.X..";

const ACTIONS = {
  "a new game": (page) => press(page, "New game"),
  "another game": (page) => page.selectOption("#preset", "Gomoku"),
  "other rules": (page) => page.evaluate(() => document.getElementById("rules").requestSubmit()),
  "a stone in Set up": (page) => press(page, "Set up").then(() => cell(page, "c1").click()),
  "the turn in Set up": (page) => press(page, "Set up").then(() => page.selectOption("#turn", "A")),
  "the computer's reply": (page) => press(page, "Play"),
  "another move": (page) => cell(page, "c1").click(),
  "a puzzle": (page) => press(page, "Puzzle"),
  "a pasted game": (page) => paste(page, "c1 c2"),
  "a link": (page) => jump(page, "v=1&moves=c1"),
};

test("whatever displaces a game, a button and the browser's Back both bring it back", async () => {
  const page = await open();
  const waysBack = [() => press(page, "Back to the earlier game"), () => page.goBack()];
  for (const [name, act] of Object.entries(ACTIONS)) {
    for (const goBack of waysBack) {
      // The address may lag behind the page, and to jump to the same one would do nothing.
      await jump(page, `v=1&${GAME}&at=1&values=off&fresh=${Math.random()}`);
      await act(page);
      await page.waitForURL((url) => !url.hash.includes(GAME));
      await goBack();
      await page.waitForURL(new RegExp(GAME));
      await page.evaluate(() => document.getElementById("last").click());
      assert.equal(await stones(page), END, name);
    }
  }
});

test("earlier games outlast the page, until they are forgotten", async () => {
  const page = await open(`#v=1&${GAME}`);
  await press(page, "New game");
  await page.goto("about:blank");
  await page.goto(address);
  await unfold(page, "Earlier games");
  await press(page, "Noughts and crosses, 5 moves: O to move");
  assert.equal(await stones(page), END);
  await press(page, "New game");
  await press(page, "Forget them");
  await reload(page);
  assert.ok(await page.isHidden("#shelf"));
});

test("in Set up, Undo and Redo take exactly one step", async () => {
  const page = await open("#v=1&moves=b2-b3&mode=setup");
  const steps = [
    () => cell(page, "a1").click(),
    () => page.selectOption("#turn", "B"),
    () => cell(page, "c1").click(),
    () => press(page, "New game"),
    () => cell(page, "c3").click(),
    () => page.selectOption("#preset", "Connect Four"),
  ];
  const now = async () => [await stones(page), await page.inputValue("#turn")];
  const seen = [await now()];
  for (const step of steps) {
    await step();
    seen.push(await now());
  }
  for (const expected of [...seen.slice(0, -1).reverse(), ["....X....", "B"]]) {
    await press(page, "‹ Undo");
    assert.deepEqual(await now(), expected);
  }
  for (const expected of seen) {
    await press(page, "Redo ›");
    assert.deepEqual(await now(), expected);
  }
});

test("the reviewed game outlasts a reload and a second try, and no other game inherits it", async () => {
  const page = await open("#v=1&moves=b2-b3-b1-a2-c2&mode=review");
  await page.locator("#reviewed .try").first().click();
  await reload(page);
  await cell(page, "c1").click();
  await cell(page, "c2").click();
  await press(page, "Review");
  await page.locator("#reviewed .try").first().click();
  await press(page, "Back to the reviewed game");
  assert.match(page.url(), /moves=b2-b3-b1-a2-c2&at=2&mode=review/);
  assert.ok(await page.isHidden("#return"));
  await page.locator("#reviewed .try").last().click();
  await press(page, "New game");
  assert.ok(await page.isHidden("#return"));
});

test("quick steps keep under Safari's limit on changes of address, and Back does not retrace them", async () => {
  const moves = Array.from({ length: 40 }, (_, at) => `${"acegikmo"[at % 8]}${1 + 2 * Math.floor(at / 8)}`);
  const page = await open("#v=1&moves=b2&values=off");
  await jump(page, `v=1&game=gomoku&moves=${moves.join("-")}&values=off`);
  await page.evaluate(() => {
    const times = [];
    for (const name of ["pushState", "replaceState"]) {
      const real = history[name].bind(history);
      history[name] = (...given) => {
        times.push(performance.now());
        if (times.filter((time) => time > performance.now() - 30_000).length > 100) throw new Error("SecurityError");
        real(...given);
      };
    }
    for (const id of ["undo", "redo", "undo", "redo", "undo"]) {
      for (let step = 0; step < 37; step++) document.getElementById(id).click();
    }
  });
  assert.equal(await page.textContent("#problem"), "");
  await page.waitForURL(/&at=3&/);
  await page.goBack();
  assert.equal(await stones(page), "....X....");
});
