// Each mode, as a user goes through it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inarow } from "./server.js";
import {
  DESKTOP,
  PHONE,
  cell,
  follow,
  jump,
  labels,
  open,
  paste,
  press,
  reload,
  says,
  settled,
  stones,
  text,
} from "./site.js";

const GOMOKU_GAME = "h8-i9-h9-h10-g10-i8-i7-j8-g11-k7-l6-g9-f10-a1-f11-a2-e12-d13-e11-a3-h11-d11-i11";

async function assertShows(page, { board, status, moves }) {
  const [cols, shown] = [board.split("/")[0].length, await labels(page)];
  assert.equal(await stones(page), board.replaceAll("/", ""));
  const mover = board.replace(/[^XO]/g, "").length % 2 ? "B" : "A";
  for (const {
    cell: [row, col],
    value,
    plies,
  } of moves) {
    const expected = value === "Draw" ? "draws" : `${value === mover ? "wins" : "loses"} in ${plies} move`;
    assert.ok(shown[row * cols + col].includes(expected), `${board}: ${shown[row * cols + col]} is not ${expected}`);
  }
  const words = { A: /^(X|Red) has won/, B: /^(O|Yellow) has won/, Draw: /^Drawn/, "Pending (winnable)": /Winnable/ };
  assert.match(
    (await text(page, "headline")) + (await text(page, "status")) + (await text(page, "winnable")),
    words[status] ?? /Dead draw/,
  );
}

for (const [device, settings] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`analyse, step through the best line, and reload (${device})`, async () => {
    const page = await open("", settings);
    await cell(page, "b2").click();
    await cell(page, "b3").click();
    await settled(page);
    await assertShows(page, inarow("analyse", ".O./.X./..."));
    assert.match(await text(page, "perfect"), /X can force a win in 5 moves/);
    await page.locator("#candidates button").first().click();
    await press(page, "Redo ›");
    await press(page, "To the end");
    assert.equal(await text(page, "headline"), "X has won");
    assert.equal((await labels(page)).filter((label) => label.includes("in the line")).length, 3);
    const end = await stones(page);
    await reload(page);
    assert.equal(await stones(page), end);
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
    await page.selectOption("#you", "B");
    for (const level of ["easy", "perfect"]) {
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
    await press(page, "Review this game");
    await page.waitForSelector("#chart svg");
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
  });
}

test("the answers are those of positions.jsonl", async () => {
  const page = await open();
  for (const file of ["positions", "exact-positions"]) {
    const records = readFileSync(new URL(`../../../tests/data/${file}.jsonl`, import.meta.url), "utf8")
      .trim()
      .split("\n");
    for (const record of records.filter((_, at) => at % 16 === 0).map((line) => JSON.parse(line))) {
      const rules = ["gravity", "misere", "exact"].filter((rule) => record[rule]);
      const turn = "XO"[record.board.replace(/[^XO]/g, "").length % 2];
      await follow(page, `v=1&game=${record.game}&rules=${rules}&start=${record.board}&turn=${turn}`);
      assert.equal(await text(page, "problem"), "");
      await assertShows(page, record);
    }
  }
});

test("in a lost game the hint blocks, and says so", async () => {
  const page = await open("#v=1&moves=b2-a2-a1-c3-c1&mode=play&you=O");
  await press(page, "Hint");
  await page.waitForSelector("#hinted:not(:empty)");
  assert.match(await text(page, "hinted"), /Try (b1|a3).*Every move loses/);
});

test("Connect Four has its seven first moves", async () => {
  const page = await open();
  await page.selectOption("#preset", "Connect Four");
  await says(page, "perfect", "Red can force a win in 41 moves");
  await settled(page);
  await assertShows(page, inarow("analyse", "--game", "connect4", "[]"));
});

test("a gomoku opening gets candidates, lines and a bar, all marked as estimates, and the search stops", async () => {
  const page = await open("#v=1&game=20,20,5&moves=j10-k11-j11-j12");
  await press(page, "Think longer");
  await press(page, "Stop");
  await settled(page);
  const candidates = (await labels(page)).filter((label) => /not proved, about \d+%/.test(label));
  assert.ok(candidates.length >= 1 && candidates.length <= 5);
  assert.equal(await page.locator("#candidates .estimate").count(), candidates.length);
  assert.equal(await page.locator(".cell .estimate").count(), candidates.length);
  assert.equal(await page.locator("#bar.estimated").count(), 1);
  assert.match(await text(page, "standing"), /^About \d+% for (Black|White)$/);
  await page.locator("#candidates button").first().hover();
  assert.equal(await page.locator(".ghost").count(), 1);

  await press(page, "Think longer");
  await page.selectOption("#preset", "Noughts and crosses");
  await cell(page, "a1").click();
  await settled(page);
  await assertShows(page, inarow("analyse", ".../.../X.."));
  assert.equal(await page.locator(".cell .estimate, #bar.estimated").count(), 0);
});

test("the sentence about the best move names the first move of the first line", async () => {
  const page = await open();
  const openings = ["b2-a2", "b2-b3", "a1-c3-c1", "a1-b1-a2-a3", "b2-a2-a1-c3-c1", "a3-b2-c1", "c1-b1-c3", "a1-b2-b1"];
  const others = [
    "connect4&moves=d1-d2-c1",
    "connect4&moves=a1-d1-a2-d2",
    "gomoku&moves=h8-a1-i8-a15-j9-o15-j10-o1",
    "gomoku&moves=h8-h9-j10-i9",
  ];
  for (const link of [...openings.map((moves) => `3,3,3&moves=${moves}`), ...others]) {
    await jump(page, `v=1&game=${link}`);
    await page.waitForSelector("#candidates button");
    const shown = () => ["#perfect", "#candidates button"].map((part) => document.querySelector(part).textContent);
    const [sentence, first] = await page.evaluate(shown);
    assert.equal(sentence.match(/(?:Playing|is) (?:column )?([a-z]?\d+)/)[1], first, link);
  }
});

test("against an open four the best move named is a block, and not a corner that loses as soon", async () => {
  const page = await open("#v=1&game=gomoku&moves=h8-a1-i8-a3-j8-a5-k8");
  await says(page, "perfect", /Playing (g8|l8) blocks a line/);
});

test("a dead draw says why beside the result, in every mode", async () => {
  const page = await open();
  for (const mode of ["analyse", "analyse&values=off", "play", "review", "puzzle", "setup"]) {
    await follow(page, `v=1&start=OXX/XXO/OO_&mode=${mode}`);
    assert.match(await page.innerText("#status"), /^Dead draw/);
    assert.ok(await page.getByText("O has no move left").first().isVisible(), mode);
  }
});

test("gomoku has black and white stones on crossings, which can be numbered", async () => {
  const page = await open("#v=1&game=gomoku&moves=h8-i9&values=off");
  assert.equal(await text(page, "headline"), "Black to move");
  assert.equal(await page.locator(".crossings circle").count(), 5);
  await page.check("#numbers");
  await reload(page);
  assert.deepEqual([await cell(page, "h8").textContent(), await cell(page, "i9").textContent()], ["1", "2"]);
  assert.equal(await cell(page, "i9").getAttribute("aria-label"), "i9: White, move 2, last move");
});

test("the computer blocks a four in gomoku", async () => {
  const page = await open("#v=1&game=gomoku&moves=h8-g8-i8-a1-j8-a3&mode=play&level=hard");
  await cell(page, "k8").click();
  await page.waitForSelector('.cell[aria-label^="l8: White"]');
});

test("a review of gomoku charts chances, names a turning point, and says what is proved", async () => {
  const page = await open(`#v=1&game=gomoku&moves=${GOMOKU_GAME}&mode=review`);
  await says(page, "reviewed", /(after it, a win for Black is proved|becomes a win for Black)/);
  assert.match(await text(page, "highlights"), /urning point: \d+\. /);
  assert.match(await text(page, "reviewed"), /about \d+% for/);
  assert.ok((await page.locator("#chart g").count()) >= GOMOKU_GAME.split("-").length);
});

test("with the values off a review lists the moves and says why it has no more, and its tab turns them on", async () => {
  const page = await open("#v=1&moves=b2-b3-a1&mode=review&values=off");
  assert.equal(await page.locator("#reviewed li").count(), 3);
  assert.match(await text(page, "review-summary"), /values are off/);
  assert.doesNotMatch(await page.innerText("#review"), /mistake/);
  await press(page, "Analyse");
  await press(page, "Review");
  await says(page, "highlights", "Turning point: 2. O, b3 – mistake");
});

test("a puzzle hides its answer, refutes a wrong try, and defends against the right one", async () => {
  const page = await open("#v=1&moves=b2-b3-a1-c3-a3&at=4&values=off");
  await press(page, "Puzzle");
  await says(page, "progress", "Find the win for X");
  assert.doesNotMatch(
    (await labels(page)) + (await page.innerText(".result")) + page.url(),
    /wins|draws|loses|hint|-a3/,
  );
  await cell(page, "c1").click();
  await says(page, "progress", "That does not win: it is now a win for O. O answers a3.");
  await press(page, "Try again");
  await press(page, "Show the answer");
  await page.click('.cell[aria-label="a3: empty, hint"]');
  await says(page, "progress", "Right");
  await reload(page);
  await press(page, "Show the answer");
  await page.click('.cell[aria-label$="hint"]');
  await says(page, "progress", "Solved");
});

test("an empty board gets a new puzzle, which can be solved, and a length that has none is named", async () => {
  const page = await open("#v=1&game=connect4&values=off");
  await press(page, "Puzzle");
  await says(page, "progress", "Find the win");
  while (!/Solved/.test(await text(page, "progress"))) {
    await press(page, "Show the answer");
    await page.click('.cell[aria-label$="hint"]');
    await settled(page);
  }
  await page.selectOption("#length", "long");
  await page.selectOption("#preset", "Noughts and crosses");
  await says(page, "progress", "No puzzle of that length");
  await page.selectOption("#length", "short");
  await press(page, "New puzzle");
  await says(page, "progress", "Find the win");
});

test("under renju a forbidden point is marked, playing it loses, and a renju record brings the rule", async () => {
  const page = await open();
  await paste(page, "(;GM[4]SZ[15]RU[Renju];B[hh];W[aa];B[ih];W[ao];B[jg];W[oa];B[jf];W[oo])");
  await press(page, "Analyse");
  assert.equal(await page.inputValue("#preset"), "Renju");
  assert.match(await cell(page, "j8").getAttribute("aria-label"), /forbidden: double three/);
  assert.equal(await page.locator(".cell .foul").count(), 1);
  await cell(page, "j8").click();
  await reload(page);
  assert.deepEqual(
    [await text(page, "headline"), await text(page, "status")],
    ["White has won", "Black’s double three is a foul."],
  );
});
