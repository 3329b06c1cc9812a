// The rules of one game, and the names of its cells.

import { engine } from "./engine.js";
import { Position, type ReadOptions } from "./position.js";
import type { Cell, GameJson, Mark, Move, Player } from "./types.js";

/** Any of a game's fields. */
export type Rules = Partial<GameJson>;

const FIRST_LETTER = "a".charCodeAt(0);

/** The rules of one k-in-a-row game. It never changes. */
export class Game implements GameJson {
  declare readonly rows: number;
  declare readonly cols: number;
  /** The length of a line. */
  declare readonly k: number;
  /** Whether stones drop down their column. */
  declare readonly gravity: boolean;
  /** Whether a line loses. */
  declare readonly misere: boolean;
  /** Whether a run longer than `k` is no line. */
  declare readonly exact: boolean;
  /** Whether A is Black under renju's rules, and loses by a foul. */
  declare readonly renju: boolean;
  /** A's mark. */
  declare readonly first: Mark;

  /**
   * @param game A name such as `"connect4"`, or `"ROWS,COLS,K"`, or the rules as an object.
   * @param changes Rules to change in it, such as `{ misere: true }`.
   */
  constructor(game: string | Rules = "tictactoe", changes: Rules = {}) {
    const usual: GameJson = JSON.parse(engine.named_game(typeof game === "string" ? game : "tictactoe"));
    const given = Object.entries({ ...(typeof game === "string" ? {} : game), ...changes });
    const [unknown] = given.filter(([name]) => !(name in usual));
    if (unknown) throw new TypeError(`a game has no rule "${unknown[0]}"`);
    const rules = { ...usual, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
    Object.freeze(Object.assign(this, JSON.parse(engine.checked_game(JSON.stringify(rules)))));
  }

  equals(other: Game): boolean {
    return JSON.stringify(this) === JSON.stringify(other);
  }

  /** The position that a text in any notation gives, or a list of moves. By default it is the empty board. */
  position(given: string | readonly Move[] = "", options: ReadOptions = {}): Position {
    if (typeof given !== "string") return this.position("", options).play(...given);
    return new Position(
      JSON.parse(engine.parse(given.trim() ? given : "[]", JSON.stringify(this), JSON.stringify(options))),
    );
  }

  /** A position with any number of stones each. `stones` has every cell's, row by row from the top left. */
  setUp(stones: readonly (Player | null)[], toMove: Player): Position {
    const start = stones.map((stone) => (stone === null ? "." : this.mark(stone))).join("");
    return new Position({ game: this, start, turn: toMove, moves: [] });
  }

  mark(player: Player): Mark {
    if (player !== "A" && player !== "B")
      throw new TypeError(`a player is "A" or "B", and not ${JSON.stringify(player)}`);
    return (player === "A") === (this.first === "X") ? "X" : "O";
  }

  /** Every cell, row by row from the top left. */
  cells(): Cell[] {
    return Array.from({ length: this.rows * this.cols }, (_, index) => [
      Math.floor(index / this.cols),
      index % this.cols,
    ]);
  }

  /** The cell of this name, where `a1` is the bottom left. */
  cell(name: string): Cell {
    const [, letter, number] = name.toLowerCase().match(/^([a-z])(\d+)$/) ?? [];
    if (!letter) throw new RangeError(`"${name}" is not the name of a cell, such as a1`);
    const cell: Cell = [this.rows - Number(number), letter.charCodeAt(0) - FIRST_LETTER];
    if (!this.contains(cell)) throw new RangeError(`${name} is off the board`);
    return cell;
  }

  cellName([row, col]: Cell): string {
    return `${String.fromCharCode(FIRST_LETTER + col)}${this.rows - row}`;
  }

  contains([row, col]: Cell): boolean {
    const isBelow = (index: number, size: number): boolean => Number.isInteger(index) && index >= 0 && index < size;
    return isBelow(row, this.rows) && isBelow(col, this.cols);
  }
}
