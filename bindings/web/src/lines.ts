// The lines of play that an analysis offers. The sentence, the list and the board all take them from here, and so
// they agree.

import type { Analysis, Cell, MoveValue } from "inarow";
import { isSameCell } from "./games";

export interface Line {
  cells: Cell[];
  /** What is proved about its first move. */
  proved: MoveValue;
  /** The mover's estimated score, only where the move's value is not proved. */
  chance?: number;
}

/** Whether the player to move is proved to lose. */
export function isLost({ value, to_move }: Analysis): boolean {
  return value !== null && value !== "Draw" && value !== to_move;
}

/** The best first. Where the best moves are proved there is one line, and it starts with one of them. */
export function linesOf(analysis: Analysis): Line[] {
  const { best, line, forced_win, advice, moves, reasons } = analysis;
  const lineOf = (cells: Cell[], chance?: number): Line => {
    const proved = moves.find(({ cell }) => isSameCell(cell, cells[0]))!;
    return { cells, proved, chance: proved.value ? undefined : chance };
  };
  if (moves.length === 0) return [];
  // Where many moves lose alike, the engine's line takes the first of them, and a player would block.
  const [block] = isLost(analysis) ? reasons : [];
  if (block && !reasons.some(({ cell }) => isSameCell(cell, line?.[0]))) return [lineOf([block.cell])];
  if (line) return [lineOf(line)];
  const win = forced_win?.line ?? [];
  if (best) return [lineOf(best.some((cell) => isSameCell(cell, win[0])) ? win : best.slice(0, 1))];
  const advised = advice.map((own) => lineOf(own.line, own.chance));
  if (win.length === 0) return advised;
  const winning = lineOf(win);
  const proved = { ...winning.proved, value: analysis.value };
  return [{ cells: win, proved }, ...advised.filter((own) => own.proved !== winning.proved)];
}
