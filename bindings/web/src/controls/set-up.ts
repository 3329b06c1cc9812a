// What a press or a choice does to a position that is being set up.

import type { Cell, Player, Position } from "inarow";
import { other } from "../words";

/** What is in the user's hand. */
export type Brush = Player | "rubber";

function stonesOf(position: Position): (Player | null)[] {
  return position.game.cells().map((cell) => position.stone(cell));
}

export function withTurn(position: Position, turn: Player): Position {
  return position.game.setUp(stonesOf(position), turn);
}

export function withStone(position: Position, pressed: Cell, brush: Brush): Position {
  const { game, turn } = position;
  const cell = game.gravity ? inColumn(position, pressed, brush) : pressed;
  if (!cell) return position;
  const stones = stonesOf(position);
  // A second press takes the stone off again.
  stones[cell[0] * game.cols + cell[1]] = brush === "rubber" || position.stone(cell) === brush ? null : brush;
  try {
    return game.setUp(stones, turn);
  } catch {
    // Whoever has a line has moved last, so a stone that makes one passes the turn.
    return game.setUp(stones, other(turn));
  }
}

/** A stone drops into the column, and the rubber takes its top one. */
function inColumn(position: Position, [, column]: Cell, brush: Brush): Cell | undefined {
  const downwards = position.game.cells().filter(([, col]) => col === column);
  if (brush === "rubber") return downwards.find((cell) => position.stone(cell));
  return downwards.reverse().find((cell) => !position.stone(cell));
}
