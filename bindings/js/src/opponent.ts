// A player of any strength, whose games a seed repeats.

import type { Game } from "./game.js";
import { type CallOptions, gameOf, randomSeed, seconds, whole, within } from "./options.js";
import type { Position } from "./position.js";
import { Thread } from "./thread.js";
import type { Cell, Choice } from "./types.js";

export interface OpponentOptions {
  /** From 0 for random moves to 1, the default, for the best that we have. */
  strength?: number;
  /** A whole number from 0. By default it is random. */
  seed?: number;
  /** As for a `Solver`. */
  onMissing?: (files: string[]) => void;
}

/**
 * An opponent, which thinks on a thread of its own. A move depends only on the position, the strength, the seed and
 * the number of moves that it has made, so its games differ from each other, and a seed repeats them.
 */
export class Opponent {
  readonly strength: number;
  readonly seed: number;
  readonly #thread: Thread;
  #movesMade = 0;

  constructor(
    readonly game: Game,
    { strength = 1, seed = randomSeed(), onMissing }: OpponentOptions = {},
  ) {
    this.strength = within("strength", strength, 0, 1);
    this.seed = whole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    this.#thread = new Thread(onMissing);
  }

  /** Its move. It needs no `timeLimit`, and a move that one cuts short may be weaker, and need not repeat. */
  async act(position: Position, { timeLimit = Infinity, signal }: CallOptions = {}): Promise<Cell> {
    if (!gameOf(position).equals(this.game)) throw new Error("the position is of another game than the opponent's");
    const given = [JSON.stringify(position), seconds(timeLimit), this.strength, BigInt(this.seed)] as const;
    return this.#thread.run(this.game, signal, async (ask) => {
      const { cell }: Choice = await ask("act", ...given, this.#movesMade);
      this.#movesMade += 1;
      return cell;
    });
  }

  /** Aborts its calls, and frees its thread. It can still be asked for another move. */
  close(): void {
    this.#thread.close();
  }
}
