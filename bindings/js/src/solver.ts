// The questions that take a search.

import { filesOf } from "./files.js";
import type { Game } from "./game.js";
import { Position } from "./position.js";
import { checkedTimeLimit, rounds, withEarlier } from "./rounds.js";
import { type Ask, Thread } from "./thread.js";
import type { Analysis, Choice, Review, Solution } from "./types.js";

export interface SolverOptions {
  /** The most bytes for its tables. The default is 192 MiB, which a phone can spare. */
  memory?: number;
  /** Hears of the files that a search has to start without. The default warns on the console. */
  onMissing?: (files: string[]) => void;
}

export interface CallOptions {
  /** In seconds, or `Infinity`. Whatever it leaves unproved is null. */
  timeLimit?: number;
  /** When it aborts, the search ends, and the promise rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface SearchOptions<Answer> extends CallOptions {
  /** Gets the answer so far, first after a tenth of a second and then ever more seldom. It gets the last one too. */
  onProgress?: (answer: Answer) => void;
  /** Ends the search with the first answer for which it is true. */
  until?: (answer: Answer) => boolean;
}

const USUAL_SECONDS = 10;
const MOVE_SECONDS = 1;
const USUAL_MEMORY = 192 << 20;
const LEAST_MEMORY = 1 << 20;
/** Half of all that WebAssembly can address. */
const MOST_MEMORY = 2 ** 31;

function warn(files: string[]): void {
  console.warn(`inarow is searching without ${files.join(" and ")}, so it will prove less and play worse`);
}

/** @internal */
export function gameOf(position: Position): Game {
  if (position instanceof Position) return position.game;
  throw new TypeError("give a Position, such as game.position(text) makes");
}

/** @internal */
export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

/**
 * Answers questions about perfect play, and gives advice where it cannot. It searches on a thread of its
 * own, takes calls in turn, and remembers what it proves for as long as it is asked about the same game.
 */
export class Solver {
  /** @internal */
  readonly thread: Thread;
  #latest?: Analysis;

  constructor({ memory = USUAL_MEMORY, onMissing = warn }: SolverOptions = {}) {
    if (!(memory >= LEAST_MEMORY && memory <= MOST_MEMORY)) {
      throw new RangeError(`memory is ${memory} bytes, and must be from 1 MiB to 2 GiB`);
    }
    this.thread = new Thread(memory, onMissing);
  }

  /** Everything that can be proved about the position within 10 seconds, and advice if the best moves cannot. */
  analyse(position: Position, options: SearchOptions<Analysis> = {}): Promise<Analysis> {
    return this.#search(position, options, async (ask, seconds) => {
      const analysis = withEarlier(await ask("analyse", JSON.stringify(position), seconds), this.#latest);
      this.#latest = structuredClone(analysis);
      return analysis;
    });
  }

  /** Judges each of the moves that led to the position, within 10 seconds. */
  review(position: Position, options: SearchOptions<Review> = {}): Promise<Review> {
    return this.#search(position, options, (ask, seconds) => ask("review", JSON.stringify(position), seconds));
  }

  /** The value alone, with one move that keeps it, within 10 seconds. It is one search, and uses no book. */
  async solve(position: Position, { timeLimit = USUAL_SECONDS, signal }: CallOptions = {}): Promise<Solution> {
    const seconds = checkedTimeLimit(timeLimit);
    return this.thread.run(gameOf(position), signal, (ask) => ask("solve", JSON.stringify(position), seconds));
  }

  /** The strongest move that is found within a second. Among equally good moves it picks at random. */
  async choose(position: Position, { timeLimit = MOVE_SECONDS, signal, level = "perfect" }: CallOptions & { level?: string } = {}): Promise<Choice> {
    const seconds = checkedTimeLimit(timeLimit);
    if (position.outcome) throw new Error("the game is over");
    return this.thread.run(gameOf(position), signal, (ask) => ask("choose", JSON.stringify(position), seconds, randomSeed(), level));
  }

  /** Gets the game's book and networks now, and rejects if it cannot. A search would get them by itself. */
  async prepare(game: Game): Promise<void> {
    await Promise.all(filesOf(game).map((file) => file.get()));
  }

  /** Aborts its calls, and frees its thread and its tables. A later call starts afresh. */
  close(): void {
    this.thread.close();
  }

  async #search<Answer extends { complete: boolean }>(
    position: Position,
    { timeLimit = USUAL_SECONDS, signal, onProgress, until }: SearchOptions<Answer>,
    round: (ask: Ask, seconds: number) => Promise<Answer>,
  ): Promise<Answer> {
    checkedTimeLimit(timeLimit);
    return this.thread.run(gameOf(position), signal, async (ask) => {
      let answer!: Answer;
      for (const seconds of rounds(timeLimit)) {
        answer = await round(ask, seconds);
        onProgress?.(answer);
        if (answer.complete || until?.(answer)) break;
      }
      return answer;
    });
  }
}
