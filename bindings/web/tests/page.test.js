import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { DESKTOP, PHONE, cell, dist, follow, inarow, labels, open, paste, press, served, settled, stones, unfold } from "./site.js";

const text = (page, id) => page.textContent(`#${id}`);

async function assertShows(page, { board, status, moves }) {
  const [cols, shown] = [board.split("/")[0].length, await labels(page)];
  assert.equal(await stones(page), board.replaceAll("/", ""));
  const mover = board.replace(/[^XO]/g, "").length % 2 ? "B" : "A";
  for (const { cell: [row, col], value, plies } of moves) {
    const expected = value === "Draw" ? "draws" : `${value === mover ? "wins" : "loses"} in ${plies} move`;
    assert.ok(shown[row * cols + col].includes(expected), `${board}: ${shown[row * cols + col]} is not ${expected}`);
  }
  const words = { A: /^(X|Red) has won/, B: /^(O|Yellow) has won/, Draw: /^Drawn/, "Pending (winnable)": /Winnable/ };
  assert.match((await text(page, "headline")) + (await text(page, "status")), words[status] ?? /Dead draw/);
}

for (const [device, settings] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`analyse, step through the best line, and go back (${device})`, async () => {
    const page = await open("", settings);
    await cell(page, "b2").click();
    await cell(page, "b3").click();
    await settled(page);
    await assertShows(page, inarow("analyse", ".O./.X./..."));
    assert.match(await text(page, "perfect"), /X can force a win in 5 moves/);
    await page.locator("#line button").first().click();
    await press(page, "Redo ›");
    await press(page, "To the end");
    assert.equal(await text(page, "headline"), "X has won");
    assert.equal((await labels(page)).filter((label) => label.includes("in the line")).length, 3);
    const end = await stones(page);
    await page.goBack();
    assert.equal((await stones(page)).replaceAll(".", "").length, 4);
    await page.goForward();
    await page.reload();
    await settled(page);
    assert.equal(await stones(page), end);
    assert.ok(!served.files.includes("connect4.book"));
  });

  test(`play on either side, with hints, undo and redo (${device})`, async () => {
    const page = await open("", settings);
    await press(page, "Play");
    await cell(page, "a1").click();
    await page.waitForSelector('.cell[aria-label^="b2: O"]');
    await settled(page);
    assert.ok((await labels(page)).every((label) => !/wins|draws|loses/.test(label)));
    await press(page, "‹ Undo");
    assert.equal(await stones(page), ".........");
    await press(page, "Redo ›");
    assert.equal(await stones(page), "....O.X..");
    await page.selectOption("#you", "O");
    for (const level of ["easy", "medium", "hard", "perfect"]) {
      await page.selectOption("#level", level);
      await press(page, "New game");
      await settled(page);
      while ((await text(page, "headline")) === "O to move") {
        await press(page, "Hint");
        await page.click('.cell[aria-label$="hint"]');
        await settled(page);
      }
      assert.match(await text(page, "headline"), level === "perfect" ? /Drawn/ : /Drawn|O has won/);
    }
  });

  test(`review a pasted game, and try the better move (${device})`, async () => {
    const page = await open("", settings);
    await paste(page, "[[0,0],[2,0],[1,1],[2,1],[2,2]]");
    await settled(page);
    const { mistakes } = inarow("review", "[[0,0],[2,0],[1,1],[2,1],[2,2]]");
    assert.match(await text(page, "review-summary"), new RegExp(`at move ${mistakes[0]}`));
    assert.equal(await page.locator("#chart .mistake").count(), mistakes.length);
    assert.equal(await page.locator("#reviewed .mistake").count(), mistakes.length);
    await page.locator("#chart g").nth(1).click();
    assert.equal(await stones(page), "X........");
    await press(page, "Try b2 at move 2");
    await settled(page);
    assert.equal(await stones(page), "X...O....");
    assert.match(await text(page, "perfect"), /draws/);
    await press(page, "Review");
    await press(page, "Back to the reviewed game");
    await press(page, "To the end");
    assert.equal(await stones(page), "X...X.OOX");
    await page.uncheck("#values");
    await settled(page);
    assert.equal((await text(page, "review")).trim(), "");
  });

  for (const colorScheme of ["light", "dark"]) {
    test(`every mode is accessible and fits (${device}, ${colorScheme})`, async () => {
      const page = await open("", { ...settings, colorScheme, bypassCSP: true });
      await page.addScriptTag({ content: axe.source });
      for (const name of ["Open a game", "Share", "Change the rules"]) await unfold(page, name);
      for (const link of ["moves=b2-b3", "game=connect4&moves=d1&mode=play&you=O", "moves=b2-b3-a1&mode=review", "game=gomoku&mode=setup&values=maybe", "game=gomoku&mode=play"]) {
        await follow(page, `v=1&${link}`);
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
        assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, settings.viewport.width));
      }
    });
  }
}

test("the answers are those of positions.jsonl", async () => {
  const page = await open();
  for (const file of ["positions", "exact-positions"]) {
    const records = readFileSync(new URL(`../../../tests/data/${file}.jsonl`, import.meta.url), "utf8").trim().split("\n");
    for (const record of records.filter((_, at) => at % 4 === 0).map((line) => JSON.parse(line))) {
      const rules = ["gravity", "misere", "exact"].filter((rule) => record[rule]);
      const turn = "XO"[record.board.replace(/[^XO]/g, "").length % 2];
      await follow(page, `v=1&game=${record.game}&rules=${rules}&start=${record.board}&turn=${turn}`);
      assert.equal(await text(page, "problem"), "");
      await assertShows(page, record);
    }
  }
});

test("Connect Four has its seven first moves, and goes on without a network", async () => {
  const page = await open();
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.selectOption("#preset", "Connect Four");
  await settled(page);
  await assertShows(page, inarow("analyse", "--game", "connect4", "[]"));
  assert.equal(await text(page, "headline"), "Red to move");
  served.isDown = true;
  await cell(page, "column 4, row 6").click();
  await page.reload();
  await settled(page);
  await assertShows(page, inarow("analyse", "--game", "connect4", "4"));
});

test("a dead draw says why", async () => {
  const page = await open();
  await paste(page, "OXX\nXXO\nOO.");
  await settled(page);
  assert.match(await text(page, "status"), /^Dead draw/);
  assert.match(await text(page, "lines"), /O has no move left/);
});

test("a long search shows unknown, thinks longer, and never answers for another position", async () => {
  const page = await open("#v=1&game=gomoku");
  await settled(page);
  assert.ok((await labels(page)).every((label) => label.includes("not proved")));
  await press(page, "Think longer");
  assert.equal(await text(page, "thinking"), "Thinking…");
  await page.selectOption("#preset", "Noughts and crosses");
  await cell(page, "a1").click();
  await settled(page);
  await assertShows(page, inarow("analyse", ".../.../X.."));
});

test("on a phone a gomoku move takes two taps", async () => {
  const page = await open("#v=1&game=15,15,5&rules=exact", PHONE);
  assert.equal(await page.inputValue("#preset"), "Gomoku, exactly five");
  await cell(page, "h7").tap();
  await cell(page, "h8").tap();
  assert.match(await text(page, "aim"), /^h8/);
  assert.ok(!(await stones(page)).includes("X"));
  await cell(page, "h8").tap();
  assert.equal((await stones(page)).indexOf("X"), 112);
});

test("the keyboard plays", async () => {
  const page = await open();
  for (const key of ["Tab", "Tab", "ArrowDown", "ArrowRight", "Enter", "End", "Space"]) await page.keyboard.press(key);
  assert.equal(await stones(page), "....XO...");
});

test("rules and stones are set by hand, and a puzzle is shared without its answer", async () => {
  const page = await open("", { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
  await unfold(page, "Change the rules");
  await page.fill("#rule-cols", "4");
  await page.check("#rule-misere");
  await press(page, "Start with these rules");
  assert.equal(await text(page, "rules-in-words"), "3 rows, 4 columns, 3 in a row loses");
  await press(page, "Set up");
  for (const place of ["a1", "b1", "d3", "d3"]) await cell(page, place).click();
  await page.selectOption("#turn", "O");
  await press(page, "Analyse");
  await page.uncheck("#values");
  await unfold(page, "Share");
  const copied = async (button) => {
    await press(page, button);
    await page.waitForSelector("#notice:not(:empty)");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const position = await copied("Copy position");
  assert.equal(position, "..../..../XX..\tO to move");
  await press(page, "New game");
  assert.ok(await page.isHidden("#copied"));
  await paste(page, position);
  await cell(page, "c1").click();
  await press(page, "‹ Undo");
  const { hash } = new URL(await copied("Copy link"));
  assert.equal(hash, "#v=1&game=3,4,3&rules=misere&start=____/____/XX__&turn=O&mode=analyse&values=off");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save picture")]);
  assert.equal(readFileSync(await download.path()).toString("latin1", 1, 4), "PNG");

  const pupil = await open(hash);
  await settled(pupil);
  assert.equal(await text(pupil, "headline"), "O to move");
  assert.doesNotMatch((await labels(pupil)) + (await pupil.innerText(".card")), /wins|draws|loses|force/);
});

test("a set-up can be undone, and the side and level outlast a reload", async () => {
  const page = await open("#v=1&moves=b2&mode=setup&you=O&level=easy");
  await cell(page, "a1").click();
  await press(page, "‹ Undo");
  await page.check('[value="."]');
  await cell(page, "c3").click();
  await page.reload();
  assert.match(page.url(), /moves=b2&mode=setup&you=O&level=easy/);
});

test("in a lost game the hint blocks, and says so", async () => {
  const page = await open("#v=1&moves=b2-a2-a1-c3-c1&mode=play&you=O");
  await press(page, "Hint");
  await page.waitForSelector("#hinted:not(:empty)");
  assert.match(await text(page, "hinted"), /Try (b1|a3).*Every move loses/);
});

test("a link of version 1 with every field opens", async () => {
  const page = await open("#v=1&game=4,4,3&rules=gravity,misere,exact&start=____/____/____/X___&turn=O&moves=b1-b2-c1&at=2&mode=play&you=O&level=easy&values=off");
  await settled(page);
  assert.equal(await stones(page), ".........X..XO..");
  assert.deepEqual([await page.inputValue("#you"), await page.inputValue("#level")], ["O", "easy"]);
  assert.equal(await text(page, "rules-in-words"), "4 rows, 4 columns, exactly 3 in a row loses, stones drop");
});

test("a file opens with its own board, in UTF-8 or UTF-16", async () => {
  const page = await open();
  for (const [encoding, last] of [["utf8", "aa"], ["utf16le", "ba"]]) {
    const buffer = Buffer.from(`\uFEFF(;GM[4]SZ[15]\r\n;B[hh];W[${last}])\r\n`, encoding);
    await page.setInputFiles("#file", { name: "game.sgf", mimeType: "text/plain", buffer });
    await page.waitForSelector(`.cell[aria-label^="${last[0]}15: O"]`);
    assert.equal((await stones(page)).indexOf("X"), 112);
  }
});

test("bad text, files, rules and links name the cause, and the game stays", async () => {
  const page = await open("#v=1&moves=b2");
  const file = (buffer) => page.setInputFiles("#file", { name: "game", mimeType: "text/plain", buffer });
  await unfold(page, "Change the rules");
  for (const [action, cause] of [
    [() => paste(page, "a1 a1"), /a1.*taken|taken.*a1/],
    [() => paste(page, "<img src=x onerror=alert(1)>"), /not opened/],
    [() => paste(page, "XXX/OOO/..."), /both players/],
    [() => file(Buffer.alloc(2 << 20)), /1 MiB/],
    [() => file(Buffer.from([137, 80, 78, 71, 0, 255])), /file was not opened/],
    [() => page.fill("#rule-rows", "99").then(() => press(page, "Start with these rules")), /26/],
    [() => follow(page, "v=2&moves=a1"), /version 2/],
    [() => follow(page, "v=1&moves=a1-z9"), /z9/],
    [() => follow(page, "v=1&at=3"), /at is/],
    [() => follow(page, "v=1&mode=<b>x</b>"), /“<b>x<\/b>”/],
  ]) {
    await action();
    await page.waitForSelector("#problem:not(:empty)");
    assert.match(await text(page, "problem"), cause);
    assert.equal(await page.locator("#problem *").count(), 0);
    assert.equal(await stones(page), "....X....");
    assert.match(page.url(), /moves=b2&/);
  }
});

test("the site is at most 3 MiB gzipped", () => {
  const sizes = readdirSync(dist).map((file) => gzipSync(readFileSync(new URL(file, dist))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 3 << 20);
});
