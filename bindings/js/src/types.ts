// Plain data. A result has the fields of the command line's JSON, and whatever is not proved is null.

/** A moves first. */
export type Player = "A" | "B";
export type Mark = "X" | "O";
export type Outcome = Player | "Draw";
export type Status = Outcome | "Pending (winnable)" | "Pending (dead draw)";
/** From 0, with row 0 on top. */
export type Cell = readonly [row: number, col: number];
/** A cell, a name such as `"h8"`, or an action from 0: the column under gravity, and else the cell's number. */
export type Move = Cell | string | number;
export type Reason = "wins" | "forks" | "blocks" | "stops_fork";
/** What Black may not do under renju. */
export type Foul = "overline" | "double_four" | "double_three";
export type Verdict = "best" | "slower_win" | "faster_loss" | "mistake";
export type Notation =
  | "pairs"
  | "pairs1"
  | "cells0"
  | "cells1"
  | "numpad"
  | "names"
  | "columns"
  | "columns0"
  | "letters"
  | "centre"
  | "board";

export interface GameJson {
  rows: number;
  cols: number;
  k: number;
  gravity: boolean;
  misere: boolean;
  exact: boolean;
  renju: boolean;
  first: Mark;
}

/** What `JSON.stringify` makes of a position, and `new Position` takes. */
export interface PositionJson {
  /** Of this format. If it is left out it is 1. */
  version?: number;
  game: GameJson;
  /** The board before the moves. */
  start: string;
  /** Who moves there, or would if the game were not over. */
  turn: Player;
  moves: readonly Cell[];
}

export interface Evaluation {
  /** The result of perfect play. */
  value: Outcome | null;
  /** The moves until then, counting both players'. */
  plies: number | null;
}

export interface MoveValue extends Evaluation {
  cell: Cell;
}

/** A move worth playing, by estimate. */
export interface Advice {
  cell: Cell;
  /** The mover's estimated score from 0 to 1, where a draw counts half. */
  chance: number;
  /** How play is expected to go, starting with the move. */
  line: Cell[];
}

/** A position in words. */
export interface Explanation {
  status: string;
  value: string | null;
  /** What the best moves do. */
  why: string | null;
  /** Under renju, the cells where Black would foul. */
  forbidden: string | null;
  /** Which lines follow, or why none does. */
  heading: string;
  /** The lines made, or the open ones of most interest, each with what it still needs. */
  lines: string[];
  /** The cells of the lines made. */
  made: Cell[];
}

export interface Report {
  game: GameJson;
  /** Whether everything was proved. */
  complete: boolean;
  board: string;
}

export interface Analysis extends Report, Evaluation {
  to_move: Player | null;
  status: Status | null;
  /** Who wins at least one legal continuation. */
  can_win: Player[] | null;
  /** Every move with the best value and plies. */
  best: Cell[] | null;
  /** Every legal move, row by row. */
  moves: MoveValue[];
  /** Perfect play to the end. */
  line: Cell[] | null;
  /** Legal moves that end with a winner. */
  witness: Cell[] | null;
  /** Where a win is proved but `line` is not known, a bound on its plies and one way to play it. */
  forced_win: { at_most: number; line: Cell[] } | null;
  reasons: { cell: Cell; reason: Reason }[];
  /** Under renju with Black to move, the cells that would be fouls, and what makes each one. */
  forbidden: Cell[];
  fouls: Foul[];
  /** Where `best` is null, up to five moves, the best first. Only these are estimates. */
  advice: Advice[];
  explanation: Explanation;
}

export interface ReviewedMove {
  /** From 1. */
  number: number;
  player: Player;
  cell: Cell;
  before: Evaluation;
  after: Evaluation;
  status: Status | null;
  verdict: Verdict | null;
  /** The best moves, if this was not one. */
  instead: Cell[] | null;
  /** For a mistake, perfect play from the position before it. */
  line: Cell[] | null;
  /** A's estimated score after the move. */
  chance: number;
  /** A move that is clearly better, by proof or by estimate. */
  advice: Cell | null;
}

export interface Review extends Report {
  status: Status | null;
  /** Under renju, the foul by which the last move ended the game. */
  foul: Foul | null;
  moves: ReviewedMove[];
  /** The numbers of the moves that are proved to have given a result away. */
  mistakes: number[];
  /** The number of the first move after which its player is proved to lose. */
  first_losing: number | null;
  /** The number of the first move before which its player had a proved win, and after which the value is unknown. */
  left_proved_path: number | null;
  dead_draw_at: number | null;
  /** The number of the last proved mistake, or else of the loser's largest estimated loss, if the game turned. */
  turning_point: number | null;
}

export interface Solution extends Report {
  value: Outcome | null;
  /** One move that keeps the value. */
  move: Cell | null;
  ruled_out: Outcome[];
  nodes: number;
  seconds: number;
}

export interface Puzzle extends Report {
  to_move: Player | null;
  /** The most plies that a win was allowed. */
  within: number | null;
  /** Whether only wins by threats to make a line were allowed. */
  fours: boolean;
  /** The shortest first. `plies` is the fewest in which the move wins against any defence. */
  solutions: { cell: Cell; plies: number; line: Cell[] }[];
  /** The moves that the time limit left unproved. */
  unsettled: Cell[];
}

/** A move to play. `value` and `plies` are the position's, and are given only if the move is proved to keep them. */
export interface Choice extends MoveValue {
  /** The mover's estimated score after it. */
  chance: number | null;
}
