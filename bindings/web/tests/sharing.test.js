// Links, pasted text and files: what goes out comes back the same, and what is damaged is named.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { inarow } from "./server.js";
import {
  DESKTOP,
  cell,
  copied,
  follow,
  jump,
  labels,
  open,
  paste,
  press,
  says,
  settled,
  stones,
  text,
  unfold,
  upload,
} from "./site.js";

test("rules and stones are set by hand, and a puzzle is shared without its answer", async () => {
  const page = await open("", { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
  await unfold(page, "Change the rules");
  await page.fill("#rule-cols", "4");
  await page.check("#rule-misere");
  await press(page, "Start with these rules");
  assert.equal(await text(page, "rules-in-words"), "3 rows, 4 columns, 3 in a row loses");
  await press(page, "Set up");
  for (const place of ["a1", "b1", "d3", "d3"]) await cell(page, place).click();
  await page.selectOption("#turn", "B");
  await press(page, "Analyse");
  await page.uncheck("#values");
  const position = await copied(page, "Copy position");
  assert.equal(position, "..../..../XX..\tO to move");
  await says(page, "notice", "Copied.");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), position);
  await press(page, "New game");
  assert.ok(await page.isHidden("#copied"));
  await paste(page, position);
  await cell(page, "c1").click();
  await press(page, "‹ Undo");
  const { hash } = new URL(await copied(page, "Copy link"));
  assert.equal(hash, "#v=2&game=3,4,3&rules=misere&start=____/____/XX__&turn=O&mode=analyse&values=off&end");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save picture")]);
  assert.equal(readFileSync(await download.path()).toString("latin1", 1, 4), "PNG");

  const pupil = await open(hash);
  await settled(pupil);
  assert.equal(await text(pupil, "headline"), "O to move");
  assert.doesNotMatch((await labels(pupil)) + (await pupil.innerText(".result")), /wins|draws|loses|force/);
});

test("a link of version 1 with every field opens", async () => {
  const page = await open(
    "#v=1&game=4,4,3&rules=gravity,misere,exact&start=____/____/____/X___&turn=O&moves=b1-b2-c1&at=2&mode=play&you=O&level=easy&values=off",
  );
  await settled(page);
  assert.equal(await stones(page), ".........X..XO..");
  assert.deepEqual([await page.inputValue("#you"), await page.inputValue("#level")], ["B", "easy"]);
  assert.equal(await text(page, "rules-in-words"), "4 rows, 4 columns, exactly 3 in a row loses, stones drop");
});

test("a file opens with its own board, in UTF-8 or UTF-16", async () => {
  const page = await open();
  for (const [encoding, last] of [
    ["utf8", "aa"],
    ["utf16le", "ba"],
  ]) {
    const buffer = Buffer.from(`\uFEFF(;GM[4]SZ[15]\r\n;B[hh];W[${last}])\r\n`, encoding);
    await upload(page, buffer);
    await page.waitForSelector(`.cell[aria-label^="${last[0]}15: White"]`);
    assert.equal((await stones(page)).indexOf("X"), 112);
  }
});

test("bad text, files, rules and links name the cause, and the game stays", async () => {
  const page = await open("#v=1&moves=b2");
  await unfold(page, "Change the rules");
  for (const [action, cause] of [
    [() => paste(page, "a1 a1"), /a1.*taken|taken.*a1/],
    [() => paste(page, "<img src=x onerror=alert(1)>"), /not opened/],
    [() => paste(page, "XXX/OOO/..."), /both players/],
    [() => upload(page, Buffer.alloc(2 << 20)), /1 MiB/],
    [() => upload(page, Buffer.from([137, 80, 78, 71, 0, 255])), /file was not opened/],
    [() => page.fill("#rule-rows", "99").then(() => press(page, "Start with these rules")), /26/],
    [() => follow(page, "v=3&moves=a1"), /version 3/],
    [() => follow(page, "v=1&moves=a1-z9"), /z9/],
    [() => follow(page, "v=1&at=3"), /at is/],
    [() => follow(page, "v=1&mode=<b>x</b>"), /“<b>x<\/b>”/],
  ]) {
    await action();
    await says(page, "problem", cause);
    assert.equal(await page.locator("#problem *").count(), 0);
    assert.equal(await stones(page), "....X....");
    assert.match(page.url(), /moves=b2&/);
  }
});

test("every cut of a link is named as one, and none opens", async () => {
  const page = await open(
    "#v=1&game=4,4,3&rules=misere&start=X___/____/____/____&turn=O&moves=b1-b2-c1&values=off&level=easy",
  );
  const { hash } = new URL(await copied(page, "Copy link"));
  const board = await stones(page);
  const cuts = Array.from(hash, (_, length) => hash.slice(0, length)).slice(1);
  const isUnnoticed = (cut) => {
    history.replaceState(null, "", cut);
    dispatchEvent(new PopStateEvent("popstate"));
    return !document.getElementById("problem").textContent.includes("cut short");
  };
  assert.deepEqual(await page.evaluate(`${JSON.stringify(cuts)}.filter(${isUnnoticed})`), []);
  assert.equal(await stones(page), board);
  assert.match(await text(await open(hash.slice(0, -9)), "problem"), /cut short/);
  await jump(page, `${hash.replace("b1", "d4")}).`);
  assert.equal((await stones(page))[3], "O");
});

test("a copied position pastes back with the same stones and the same turn", async () => {
  const page = await open();
  const starts = [
    "turn=O",
    "turn=O&moves=b2",
    "turn=O&moves=b2-a1",
    "moves=b2-a1",
    "start=XX_/___/___",
    "turn=O&moves=a1-b1-a2-b2-a3",
  ];
  for (const link of [...starts, "game=connect4&turn=O&moves=d1-d2", "game=3,3,3&rules=gravity&start=___/X__/O__"]) {
    await jump(page, `v=1&values=off&${link}`);
    const shown = async () => [await stones(page), await text(page, "headline"), await text(page, "problem")];
    const before = await shown();
    const position = await copied(page, "Copy position");
    await press(page, "New game");
    await paste(page, position);
    assert.deepEqual(await shown(), before, link);
  }
});

test("a record that names its game is read by its own rules, whatever was on the board", async () => {
  const page = await open();
  // Black's last move makes six in a row, which wins only in free-style gomoku.
  const sgf = "(;GM[4]SZ[15];B[ah];W[aa];B[bh];W[ca];B[ch];W[ea];B[eh];W[ga];B[fh];W[ia];B[dh])";
  const moves = "1. a8 a15 2. b8 c15 3. c8 e15 4. e8 g15 5. f8 i15 6. d8";
  for (const record of [sgf, `[Game "Gomoku"]\n${moves}`]) {
    for (const rules of [
      "connect4",
      "3,3,3&rules=misere",
      "gomoku&rules=misere",
      "gomoku-standard",
      "gomoku&rules=gravity",
    ]) {
      await jump(page, `v=1&values=off&game=${rules}`);
      await paste(page, record);
      assert.deepEqual(
        [await page.inputValue("#preset"), await text(page, "headline")],
        ["Gomoku", "Black has won"],
        rules,
      );
    }
  }
  await jump(page, "v=1&values=off&game=gomoku-standard");
  await paste(page, `[Event "club night"]\n${moves}`);
  assert.equal(await text(page, "headline"), "White to move");
  await page.check("#own-rules");
  await paste(page, sgf);
  assert.equal(await page.inputValue("#preset"), "Gomoku, exactly five");
});

test("a record with a bad move names the move", async () => {
  const page = await open();
  for (const record of [
    "(;GM[4]SZ[15];B[hh];W[ii];B[hh])",
    "Piskvorky 20x20, 11:11, 0\n5,5,0\n6,6,0\n5,5,0\n",
    '[Game "Gomoku"] 1. h8 i9 2. h8',
  ]) {
    await paste(page, record);
    assert.match(await text(page, "problem"), /move 3, .*already taken/);
  }
});

test("a file in Shift-JIS is read as the command line reads it, whether it says so or not", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "inarow-"));
  context.after(() => rmSync(folder, { recursive: true }));
  // これは五目並べの棋譜です。黒の勝ちは可能. The last character's second byte is a backslash, which would escape the bracket.
  const comment = Buffer.from(
    "82b182ea82cd8cdc96da95c082d782cc8afb958882c582b781428d9582cc8f9f82bf82cd89c2945c",
    "hex",
  );
  const page = await open();
  for (const tag of ["CA[Shift_JIS]", ""]) {
    const bytes = Buffer.concat([Buffer.from(`(;GM[4]${tag}SZ[15];B[hh]C[`), comment, Buffer.from("];W[ii];B[gg])")]);
    writeFileSync(join(folder, "game.sgf"), bytes);
    const { board } = inarow("winner", "--file", join(folder, "game.sgf"));
    await jump(page, "v=1&values=off");
    await upload(page, bytes);
    await says(page, "headline", "White to move");
    assert.equal(await stones(page), board.replaceAll("/", ""));
  }
});
