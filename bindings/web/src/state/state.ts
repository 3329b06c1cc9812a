// Everything that the page shows, but for what the engine has found. A link holds all of it.

import { Game, type Player, type Position } from "inarow";

export const MODES = ["analyse", "play", "review", "puzzle", "setup"] as const;
export const LEVELS = ["easy", "medium", "hard", "expert", "master", "perfect"] as const;

export interface State {
  /** The game to its last move. X is always A. */
  record: Position;
  /** How many of its moves are on the board. */
  at: number;
  mode: (typeof MODES)[number];
  /** The game that was reviewed, which is kept while other moves are tried in its place. */
  reviewed?: Position;
  /** How many of the moves come before a puzzle. */
  from: number;
  values: boolean;
  numbers: boolean;
  you: Player;
  level: (typeof LEVELS)[number];
}

export const OPENING: State = {
  record: new Game("tictactoe").position(),
  at: 0,
  mode: "analyse",
  reviewed: undefined,
  from: 0,
  values: true,
  numbers: false,
  you: "A",
  level: "perfect",
};
