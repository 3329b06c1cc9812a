// The package in Node.js, against the command line and the expected answers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Game, Opponent, Position, Solver, decode } from "../dist/node.js";

const inarow = (...args) => JSON.parse(execFileSync(process.env.INAROW, [...args, "--format", "json"]));
const without = (object, ...keys) => Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
const NO_LIMIT = { timeLimit: Infinity };
/** Nothing can be proved about it, so a search of it goes on until it is stopped. */
const OPEN = new Game("20,20,5").position("j10 k11 j11 j12");

function records(name) {
  const file = readFileSync(new URL(`../../../tests/data/${name}.jsonl`, import.meta.url), "utf8");
  return file
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("every position of positions.jsonl has its status and its values", async () => {
  const solver = new Solver();
  for (const { game, gravity, misere, exact, board, ...expected } of [
    ...records("positions"),
    ...records("exact-positions"),
  ]) {
    const position = new Game(game, { gravity, misere, exact }).position(board);
    const analysis = await solver.analyse(position, NO_LIMIT);
    assert.deepEqual([position.status(), position.canWin()], [expected.status, expected.can_win]);
    assert.deepEqual(
      position.legalMoves(),
      expected.moves.map((move) => move.cell),
    );
    for (const field of ["status", "value", "plies", "moves"])
      assert.deepEqual(analysis[field], expected[field], board);
  }
});

test("an analysis and a review are the command line's JSON, and Connect Four's come from its book", async () => {
  const solver = new Solver();
  const analysis = await solver.analyse(new Game("connect4").position("4453"), NO_LIMIT);
  assert.deepEqual(
    without(analysis, "explanation"),
    without(inarow("analyse", "--game", "connect4", "4453"), "read_as"),
  );
  const review = await solver.review(new Game().position("b2 b3 b1 a2 c2"), NO_LIMIT);
  assert.deepEqual(review, without(inarow("review", "b2 b3 b1 a2 c2"), "read_as"));
  assert.equal((await solver.solve(new Game("4,4,3").position(), NO_LIMIT)).value, "A");
});

test("a move is a cell, a name or an action, and a position never changes", () => {
  const game = new Game("connect4");
  const position = game.position([3, "d2", [5, 4], 3]);
  assert.equal(position.board, game.position("4454").board);
  assert.deepEqual([position.ply, position.toMove, position.stone([3, 3]), position.at(-1).toMove], [4, "A", "B", "B"]);
  assert.deepEqual(position.play(0).at(4), position);
  assert.throws(() => position.moves.push([0, 0]), TypeError);
  assert.equal(new Position(JSON.parse(JSON.stringify(position))).board, position.board);
  assert.equal(new Game().position([4, 0]).board, "O../.X./...");
  assert.equal(new Game("tictactoe", { first: "O" }).position([4]).board, ".../.O./...");
  assert.deepEqual(new Game().position("XX./OO./...").play("c3").ending().made, [
    [0, 0],
    [0, 1],
    [0, 2],
  ]);
});

test("a record that names its game is read by its own rules, unless a game is asked to read it", async () => {
  const sgf = await decode(Buffer.from("\uFEFF(;GM[4]SZ[20];B[hh])", "utf16le"));
  assert.ok(Position.read(sgf, { game: new Game("connect4") }).game.equals(new Game("20,20,5")));
  assert.equal(Position.read("4453", { game: new Game("connect4") }).ply, 4);
  assert.throws(() => new Game("gomoku").position(sgf), /20×20/);
});

test("bad input is refused, with its cause", async () => {
  const position = new Game().position("b2");
  for (const [action, cause] of [
    [() => new Game("chess"), /not a game/],
    [() => new Game({ rows: 27 }), /limit is 26/],
    [() => new Game("gomoku", { misère: true }), /no rule "misère"/],
    [() => new Game().position("b2 b2"), /move 2, b2, plays a cell that is already taken/],
    [() => new Game().position("b2", { notation: "morse" }), /no notation "morse"/],
    [() => new Game().position("b2", { tomove: "A" }), /tomove/],
    [() => new Game().setUp(["A"], "A"), /1 cell|9/],
    [() => new Game("connect4").position([0, 0, 0, 0, 0, 0, 0]), /column 0, counted from 0, is full/],
    [() => new Position({ ...position.toJSON(), version: 2 }), /version 2/],
    [() => position.play("b2"), /move 2, b2, .*taken/],
    [() => position.play("z9"), /z9 is off the board/],
    [() => position.play([0, 256]), /off the board/],
    [() => position.play(-1), /off the board/],
    [() => position.play(undefined), /off the board/],
    [() => new Solver({ memory: 192 }), /memory is 192/],
    [() => new Opponent(new Game(), { strength: 7 }), /strength is 7/],
    [() => new Opponent(new Game("connect4")).act(position), /another game/],
    [() => new Solver().puzzle(position, { within: 1.5 }), /whole number/],
    [() => new Solver().analyse(position, { timeLimit: "5s" }), /timeLimit/],
    [() => new Solver().analyse("b2"), /Position/],
    [() => new Solver().choose(new Game().position("XXX/OO./...")), /game is over/],
    [() => decode(new Uint8Array(2 << 20)), /1 MiB/],
    [() => decode(Buffer.from("(;CA[runes])")), /CA\[runes\]/],
  ]) {
    await assert.rejects(async () => action(), cause);
  }
  assert.equal(position.status(), "Pending (winnable)");
});

test("a search reports as it goes, leaves this thread free, and ends when it is aborted", async () => {
  const solver = new Solver();
  const stopper = new AbortController();
  const reports = [];
  let ticks = 0;
  const ticker = setInterval(() => ticks++, 1);
  const onProgress = (analysis) => reports.push(analysis) === 2 && setTimeout(() => stopper.abort("enough"));
  const endless = solver.analyse(OPEN, { ...NO_LIMIT, signal: stopper.signal, onProgress });
  const next = solver.analyse(new Game().position(), NO_LIMIT);
  await assert.rejects(endless, (reason) => reason === "enough");
  clearInterval(ticker);
  assert.ok(ticks > 2);
  assert.ok(reports.every(({ value, best, advice }) => value === null && best === null && advice.length > 0));
  assert.equal((await next).value, "Draw");
  await assert.rejects(solver.analyse(OPEN, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("a search ends at its time limit, when it is told it has enough, and when its solver is closed", async () => {
  const solver = new Solver();
  assert.equal((await solver.analyse(OPEN, { timeLimit: 0 })).complete, false);
  const won = new Game("gomoku").position("h8 a1 i8 a15 j9 o15 j10 o1");
  assert.equal((await solver.analyse(won, { ...NO_LIMIT, until: ({ value }) => value !== null })).value, "A");
  // What is proved stays proved, however short the next search is.
  const again = await solver.analyse(won, { timeLimit: 0 });
  assert.deepEqual([again.value, again.best ? 1 : again.advice[0].chance], ["A", 1]);
  await assert.rejects(solver.analyse(OPEN, { ...NO_LIMIT, onProgress: () => solver.close() }), { name: "AbortError" });
  assert.deepEqual((await solver.choose(new Game().position("XX./OO./..."), NO_LIMIT)).cell, [0, 2]);
});

test("a puzzle's solutions are the command line's", async () => {
  const moves = "h8 a1 i8 a15 j8 o15";
  const puzzle = await new Solver().puzzle(new Game("gomoku").position(moves), { within: 3, fours: true, ...NO_LIMIT });
  assert.deepEqual(puzzle, without(inarow("puzzle", "--game", "gomoku", moves, "--within", "3", "--fours"), "read_as"));
});

test("a new puzzle has the one solution that the command line finds, and a game that has none gives none", async () => {
  const solver = new Solver();
  for (const name of ["tictactoe", "connect4", "gomoku"]) {
    const { position, solutions, fours } = await solver.compose(new Game(name), {
      plies: [3, 5],
      seed: 1,
      ...NO_LIMIT,
    });
    const flags = [
      "--game",
      name,
      "--to-move",
      position.toMove,
      "--within",
      `${solutions[0].plies}`,
      ...(fours ? ["--fours"] : []),
    ];
    assert.deepEqual(
      inarow("puzzle", position.board, ...flags).solutions.map((own) => own.cell),
      [solutions[0].cell],
    );
  }
  assert.equal(await solver.compose(new Game("2,2,3"), NO_LIMIT), null);
});

test("an opponent's seed repeats its game, and a strong one beats a weak one", async () => {
  const game = new Game("connect4");
  const play = async (strengths, seed) => {
    const players = strengths.map((strength) => new Opponent(game, { strength, seed }));
    let position = game.position();
    while (position.toMove) position = position.play(await players[position.ply % 2].act(position));
    return position;
  };
  const [one, same, other] = await Promise.all([1, 1, 2].map((seed) => play([0.4, 0.4], seed)));
  assert.deepEqual(one.moves, same.moves);
  assert.notDeepEqual(one.moves, other.moves);
  assert.equal((await play([1, 0.6], 1)).outcome, "A");
});

test("renju's forbidden cells are those of renju-fouls.jsonl, and a foul loses", () => {
  const game = new Game("renju");
  for (const { board, forbidden } of records("renju-fouls")) {
    const position = game.position(board, { toMove: "A" });
    assert.deepEqual(
      position.forbidden().map(({ cell }) => cell),
      forbidden,
    );
    for (const { cell, foul } of position.forbidden())
      assert.deepEqual([position.play(cell).outcome, position.play(cell).foul], ["B", foul]);
  }
});

test("Black's win in both kinds of gomoku and in renju comes from their books", async () => {
  const solver = new Solver({ onMissing: assert.fail });
  for (const game of ["gomoku", "gomoku-standard", "renju"].map((name) => new Game(name))) {
    await solver.prepare(game);
    const { value } = await solver.analyse(game.position("h8 i9"), { timeLimit: 30, until: ({ value }) => value !== null });
    assert.equal(value, "A");
  }
});
