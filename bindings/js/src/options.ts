// The options that several calls share, and the checks of what a caller gives.

import type { Game } from "./game.js";
import { Position } from "./position.js";

export interface CallOptions {
  /** In seconds, or `Infinity`. Whatever it leaves unproved is null. */
  timeLimit?: number;
  /** When it aborts, the search ends, and the promise rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The number, if it is one from `least` to `most`. */
export function within(name: string, given: number, least: number, most: number): number {
  if (typeof given === "number" && given >= least && given <= most) return given;
  throw new RangeError(`${name} is ${given}, and must be a number from ${least} to ${most}`);
}

export function whole(name: string, given: number, least: number, most: number): number {
  if (Number.isInteger(within(name, given, least, most))) return given;
  throw new RangeError(`${name} is ${given}, and must be a whole number`);
}

export function seconds(timeLimit: number): number {
  return within("timeLimit", timeLimit, 0, Infinity);
}

export function gameOf(position: Position): Game {
  if (position instanceof Position) return position.game;
  throw new TypeError("give a Position, such as game.position(text) makes");
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
