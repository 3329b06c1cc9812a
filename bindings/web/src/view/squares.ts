// What there is to draw on each cell. The board and the picture both draw from this.

import type { Cell, Evaluation, Foul, Player } from "inarow";
import { lookOf } from "../games";
import { isLost, linesOf } from "../lines";
import type { Table } from "../state/table";
import type { Findings } from "../state/thinker";

const MOST_RINGS = 12;

/** A screen reader hears these, and the style sheet matches their last words. */
export type Flag = "in the line" | "last move" | "best" | "looks best" | "hint" | "better";

export interface Square {
  cell: Cell;
  stone: Player | null;
  /** The number of the move that put the stone there, if the numbers are on show. */
  number?: number;
  /** What is proved about moving there, if the values are on show. */
  proved?: Evaluation;
  /** The mover's estimated score, for a candidate whose value is not proved. */
  chance?: number;
  /** Under renju, what would make a move there a foul. */
  foul?: Foul;
  flags: Flag[];
}

/** Row by row from the top left. */
export function squaresOf({ state, shown }: Table, { analysis, review, hint, isRevealed }: Findings): Square[] {
  const squares = shown.game.cells().map((cell): Square => ({ cell, stone: shown.stone(cell), flags: [] }));
  const at = ([row, col]: Cell): Square => squares[row * shown.game.cols + col]!;
  const flag = (cell: Cell | null | undefined, name: Flag): unknown => cell && at(cell).flags.push(name);

  if (state.numbers) shown.moves.forEach((cell, before) => (at(cell).number = before + 1));
  if (shown.outcome) for (const cell of new Set(shown.ending()?.made.map(at))) cell.flags.push("in the line");
  for (const { cell, foul } of shown.forbidden()) at(cell).foul = foul;
  flag(shown.moves.at(-1), "last move");
  flag(hint?.cell, "hint");
  flag(review?.moves[state.at - 1]?.advice, "better");
  if (!analysis) return squares;

  const lines = linesOf(analysis);
  if (isRevealed) flag(lines[0]?.cells[0], "hint");
  if (state.mode !== "analyse") return squares;
  // That each of hundreds of moves loses is said better by the sentence than by a sign on every crossing.
  const isHopeless = isLost(analysis) && lookOf(shown.game) === "stones";
  if (!isHopeless) for (const move of analysis.moves) at(move.cell).proved = move;
  for (const { proved, chance } of lines) Object.assign(at(proved.cell), { proved, chance });
  const { best, moves } = analysis;
  // Where every move is best, or very many are, none is worth a ring.
  const isSelect = best && best.length < moves.length && best.length <= MOST_RINGS;
  if (isSelect) for (const cell of best) flag(cell, "best");
  else if (!best || isHopeless) flag(lines[0]?.cells[0], best ? "best" : "looks best");
  return squares;
}
