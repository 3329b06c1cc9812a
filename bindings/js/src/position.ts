// A legal position, with the moves that led to it.

import { engine } from "./engine.js";
import { Game } from "./game.js";
import { seconds } from "./options.js";
import type {
  Cell,
  Explanation,
  Foul,
  Move,
  Notation,
  Outcome,
  Player,
  PositionJson,
  Reason,
  Status,
} from "./types.js";

/** What is known about a text before it is read. These are the command line's flags of the same names. */
export interface ReadOptions {
  /** By default it is told from the text. */
  notation?: Notation;
  /** Other marks than X, O and a dot, such as `"R,Y,e"`. */
  marks?: string;
  /** Reads a board as a set-up position, with this player to move. */
  toMove?: Player;
  bottomFirst?: boolean;
  /** Tags of a record, such as `"RU"`, whose word on the rules does not count. */
  ignore?: string[];
}

/** For a call that runs on the caller's own thread, and nearly always answers at once. */
export interface QuickOptions {
  /** In seconds, after which the answer is null. The default is 1. */
  timeLimit?: number;
}

const VERSION = 1;

/** A legal position, with the moves that led to it. It never changes: `play` makes another. */
export class Position {
  readonly game: Game;
  /** The moves since the start, which is the empty board unless a board was given. */
  readonly moves: readonly Cell[];
  /** Rows from the top, joined by `/`. */
  readonly board: string;
  /** Null if the game is over. */
  readonly toMove: Player | null;
  /** Null until the game is over. */
  readonly outcome: Outcome | null;
  /** Under renju, the foul by which Black has lost. */
  readonly foul: Foul | null;
  readonly #json: PositionJson;

  /** Takes what `toJSON` gave. `Game.position` is the usual way to get a position. */
  constructor({ version = VERSION, game, start, turn, moves }: PositionJson) {
    if (version !== VERSION)
      throw new RangeError(`the position is of version ${version}, and this release reads ${VERSION}`);
    this.game = game instanceof Game ? game : new Game(game);
    this.moves = Object.freeze(moves.map(([row, col]): Cell => Object.freeze([row, col])));
    this.#json = { version, game: this.game, start, turn, moves: this.moves };
    const { board, toMove, outcome, foul }: Position = this.#ask(engine.replay);
    this.board = board;
    this.toMove = toMove;
    this.outcome = outcome;
    this.foul = foul;
    Object.freeze(this);
  }

  /** Reads a record that names its game by its own rules, and any other text by those of `game`. */
  static read(text: string, { game = new Game(), ...options }: ReadOptions & { game?: Game } = {}): Position {
    return new Position(JSON.parse(engine.read(text, JSON.stringify(game), JSON.stringify(options))));
  }

  /** The number of stones. */
  get ply(): number {
    return this.board.replace(/[./]/g, "").length;
  }

  /** Whose turn it is, or would be if the game were not over. */
  get turn(): Player {
    return (this.#json.turn === "A") === (this.moves.length % 2 === 0) ? "A" : "B";
  }

  /** Whose stone is on the cell. */
  stone([row, col]: Cell): Player | null {
    const mark = this.game.contains([row, col]) ? this.board[row * (this.game.cols + 1) + col] : ".";
    if (mark === ".") return null;
    return mark === this.game.first ? "A" : "B";
  }

  /** Row by row from the top left. There are none if the game is over. */
  legalMoves(): Cell[] {
    return this.#ask(engine.legal_moves);
  }

  /** Under renju with Black to move, the moves that would be fouls. They are legal, and lose at once. */
  forbidden(): { cell: Cell; foul: Foul }[] {
    return this.#ask(engine.forbidden);
  }

  /** The position after these moves. It throws if the rules forbid one. */
  play(...moves: Move[]): Position {
    const cells: Cell[] = [];
    for (const move of moves) cells.push(this.#cellOf(move, cells));
    return new Position({ ...this.#json, moves: [...this.moves, ...cells] });
  }

  /** The position after the first `count` of its moves. A negative count takes so many back. */
  at(count: number): Position {
    return new Position({ ...this.#json, moves: this.moves.slice(0, count) });
  }

  /** What has happened so far, and whether anybody can still win. */
  status({ timeLimit = 1 }: QuickOptions = {}): Status | null {
    return this.#ask(engine.status, seconds(timeLimit));
  }

  /** Who wins at least one legal continuation. */
  canWin({ timeLimit = 1 }: QuickOptions = {}): Player[] | null {
    return this.#ask(engine.can_win, seconds(timeLimit));
  }

  /** The lines that ended the game, or why it is a dead draw. Otherwise it is null. */
  ending({ timeLimit = 1 }: QuickOptions = {}): Explanation | null {
    return this.#ask(engine.ending, seconds(timeLimit));
  }

  /** What a move does, if that is quickly said. A move with a reason need not be a good one. */
  reason(move: Move): Reason | null {
    return this.#ask(engine.reason, ...this.#cellOf(move, []));
  }

  toString(): string {
    return this.board;
  }

  toJSON(): PositionJson {
    return { ...this.#json };
  }

  #ask<Answer, Rest extends unknown[]>(call: (record: string, ...rest: Rest) => string, ...rest: Rest): Answer {
    return JSON.parse(call(JSON.stringify(this.#json), ...rest));
  }

  /** The cell of a `move` that follows this position's moves and the `later` ones. */
  #cellOf(move: Move, later: Cell[]): Cell {
    const { game } = this;
    if (typeof move === "string") return game.cell(move);
    if (typeof move === "number" && game.gravity && game.contains([0, move])) {
      const height = [...game.cells().filter((cell) => this.stone(cell)), ...later].filter(
        ([, col]) => col === move,
      ).length;
      if (height === game.rows) throw new RangeError(`column ${move}, counted from 0, is full`);
      return [game.rows - 1 - height, move];
    }
    const cell = typeof move === "number" && !game.gravity ? game.cells()[move] : move;
    if (typeof cell !== "object" || !game.contains(cell))
      throw new RangeError(`${JSON.stringify(move)} is off the board`);
    return cell;
  }
}
