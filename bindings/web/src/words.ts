// Games, moves and results in plain words.

import type { Analysis, Cell, Choice, Evaluation, Foul, Game, Outcome, Player, Position, Reason } from "inarow";
import { isSameCell, lookOf, presetName } from "./games";
import { linesOf } from "./lines";

export type Result = "win" | "draw" | "lose" | "unknown";

export const SIGNS: Record<Result, string> = { win: "▲", draw: "=", lose: "▼", unknown: "?" };
export const VERBS = { win: "wins", draw: "draws", lose: "loses" };
const NAMES = { marks: { A: "X", B: "O" }, discs: { A: "Red", B: "Yellow" }, stones: { A: "Black", B: "White" } };
const REASONS: Record<Reason, string> = {
  wins: "wins at once",
  forks: "makes two threats",
  blocks: "blocks a line",
  stops_fork: "stops a double threat",
};

export function name(game: Game, player: Player): string {
  return NAMES[lookOf(game)][player];
}

export function other(player: Player): Player {
  return player === "A" ? "B" : "A";
}

/** As players write a move: under gravity, its column. */
export function label(game: Game, cell: Cell): string {
  return game.gravity ? `${cell[1] + 1}` : game.cellName(cell);
}

export function move(game: Game, cell: Cell): string {
  return (game.gravity ? "column " : "") + label(game, cell);
}

/** Where a cell is, which under gravity takes its row too. */
export function place(game: Game, cell: Cell): string {
  return game.gravity ? `${move(game, cell)}, row ${game.rows - cell[0]}` : move(game, cell);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** An estimate is never shown as certain. */
export function percent(chance: number): number {
  return Math.min(Math.max(Math.round(100 * chance), 1), 99);
}

export function result(value: Outcome | null, mover: Player | null): Result {
  if (value === null) return "unknown";
  if (value === "Draw") return "draw";
  return value === mover ? "win" : "lose";
}

/** Such as "wins in 3 moves", or "not proved, about 62%". */
export function prospect({ value, plies }: Evaluation, mover: Player | null, chance?: number): string {
  const outcome = result(value, mover);
  if (outcome === "unknown") return chance === undefined ? "not proved" : `not proved, about ${percent(chance)}%`;
  if (outcome === "draw" || plies === null) return VERBS[outcome];
  return `${VERBS[outcome]} in ${count(plies, "move")}`;
}

/** Such as "a win for X". */
export function outlook(game: Game, value: Outcome): string {
  return value === "Draw" ? "a draw" : `a win for ${name(game, value)}`;
}

/** Who stands better by A's estimated `chance`, such as "about 62% for Black". */
export function standing(game: Game, chance: number): string {
  return `about ${percent(Math.max(chance, 1 - chance))}% for ${name(game, chance >= 0.5 ? "A" : "B")}`;
}

export function foulName(foul: Foul): string {
  return foul.replace("_", " ");
}

export function rules(game: Game): string {
  if (game.renju) return "Five in a row wins, and Black loses by a double three, a double four or an overline";
  const line = `${game.exact ? "exactly " : ""}${game.k} in a row ${game.misere ? "loses" : "wins"}`;
  return `${count(game.rows, "row")}, ${count(game.cols, "column")}, ${line}${game.gravity ? ", stones drop" : ""}`;
}

export function headline({ game, toMove, outcome }: Position): string {
  if (toMove) return `${name(game, toMove)} to move`;
  return outcome === "A" || outcome === "B" ? `${name(game, outcome)} has won` : "Drawn";
}

/** How a game has ended, or that it is a dead draw. */
export function ending({ game, outcome, foul }: Position): string {
  if (foul) return `Black’s ${foulName(foul)} is a foul.`;
  if (outcome === null) return "Dead draw: nobody can win, however the game goes on.";
  if (outcome === "Draw") return "The board is full, and nobody has a line.";
  return game.misere ? `${name(game, other(outcome))} made a line, which loses.` : "The line is marked on the board.";
}

export function winnable(game: Game, [one, second]: Player[]): string {
  if (!one) return "";
  const who = second ? "either player" : `${name(game, one)} alone`;
  return `Winnable: played well or badly, the game can still end in a win for ${who}.`;
}

/** Such as "Connect Four, 17 moves: Red has won". */
export function summary(record: Position): string {
  const length = record.moves.length ? count(record.moves.length, "move") : `${count(record.ply, "stone")} set up`;
  return `${presetName(record.game) ?? rules(record.game)}, ${length}: ${headline(record)}`;
}

/** Such as "X can force a win in 5 moves." */
export function verdict(game: Game, { value, plies, forced_win }: Analysis): string {
  if (value === null) return "The result is not proved.";
  if (value === "Draw") return "Perfect play draws.";
  const bound = forced_win ? ` in at most ${count(forced_win.at_most, "move")}` : "";
  return `${name(game, value)} can force a win${plies === null ? bound : ` in ${count(plies, "move")}`}.`;
}

/** What to play. It is always the first move of the first line. */
export function bestMove(game: Game, analysis: Analysis): string {
  const { best, reasons, to_move } = analysis;
  const [line] = linesOf(analysis);
  if (!line) return "";
  const { cell, value } = line.proved;
  const named = move(game, cell);
  const reason = reasons.find((own) => isSameCell(own.cell, cell))?.reason;
  if (reason) return `Playing ${named} ${REASONS[reason]}.`;
  if (best) return best.length === 1 ? `The best move is ${named}.` : `One of the best moves is ${named}.`;
  return result(value, to_move) === "win" ? `Playing ${named} wins.` : `Playing ${named} looks best.`;
}

export function hint(position: Position, { cell, value }: Choice): string {
  const reason = position.reason(cell);
  const advice = `Try ${move(position.game, cell)}${reason ? `: it ${REASONS[reason]}` : ""}.`;
  switch (result(value, position.toMove)) {
    case "unknown":
      return `${advice} This is not proved best.`;
    case "lose":
      return `${advice} Every move loses to perfect play.`;
    default:
      return advice;
  }
}

export function missing(files: string[]): string {
  if (files.length === 0) return "";
  const what = files.some((file) => !file.endsWith(".book")) ? "Part of the engine" : "The opening book";
  return `${what} has not arrived, so the search goes on without it. Trying again…`;
}

/** The engine's sentences say X and O, which may be drawn as colours. */
export function recoloured(game: Game, text: string): string {
  return text.replace(/\b[XO]\b/g, (mark) => name(game, mark === "X" ? "A" : "B"));
}
