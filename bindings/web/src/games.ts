// The games that the page offers by name, how each is drawn, and how two games compare.

import { type Cell, Game, type Position } from "inarow";

export const PRESETS: Record<string, Game> = {
  "Noughts and crosses": new Game("tictactoe"),
  "Connect Four": new Game("connect4"),
  Gomoku: new Game("gomoku"),
  "Gomoku, exactly five": new Game("gomoku-standard"),
  Renju: new Game("renju"),
};

/** The rules that are on or off. */
export const SWITCHES = ["gravity", "misere", "exact", "renju"] as const;

/** X and O in squares, red and yellow discs in a stand, or black and white stones on crossings. */
export type Look = "marks" | "discs" | "stones";

export function presetName(game: Game): string | undefined {
  return Object.keys(PRESETS).find((name) => PRESETS[name]!.equals(game));
}

export function lookOf({ rows, cols, k, gravity }: Game): Look {
  if (gravity) return "discs";
  return k >= 5 && Math.min(rows, cols) >= 9 ? "stones" : "marks";
}

/** The dots that a go board has: in the middle, and near each corner. */
export function starPoints({ rows, cols }: Game): Cell[] {
  const inset = Math.min(rows, cols) >= 13 ? 3 : 2;
  const corners = [inset, rows - 1 - inset].flatMap((row) => [inset, cols - 1 - inset].map((col): Cell => [row, col]));
  return rows % 2 && cols % 2 ? [...corners, [(rows - 1) / 2, (cols - 1) / 2]] : corners;
}

export function isSameCell(one: Cell, other: Cell | null | undefined): boolean {
  return one[0] === other?.[0] && one[1] === other[1];
}

/** Whether the two have the same rules, and began from the same board and turn. */
export function startAlike(one: Position, other: Position): boolean {
  const start = (position: Position): string => JSON.stringify({ ...position.toJSON(), moves: [] });
  return start(one) === start(other);
}

/** How many moves the two begin with in common. */
export function sharedMoves(one: Position, other: Position): number {
  const fork = one.moves.findIndex((cell, at) => !isSameCell(cell, other.moves[at]));
  return fork < 0 ? one.moves.length : fork;
}

/** Whether `whole` is `part`, with or without more moves. */
export function continues(whole: Position, part: Position): boolean {
  return startAlike(whole, part) && sharedMoves(part, whole) === part.moves.length;
}
