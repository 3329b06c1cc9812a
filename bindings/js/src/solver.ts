// The questions that take a search.

import { filesOf } from "./files.js";
import type { Game } from "./game.js";
import { type CallOptions, gameOf, randomSeed, seconds, whole, within } from "./options.js";
import type { Position } from "./position.js";
import { countdown, rounds, withEarlier } from "./rounds.js";
import { type Ask, Thread } from "./thread.js";
import type { Analysis, Choice, Puzzle, Review, Solution } from "./types.js";

export interface SolverOptions {
  /** The most bytes for its tables. The default is 192 MiB, which a phone can spare. */
  memory?: number;
  /** Hears of the files that a search has to start without. The default warns on the console. */
  onMissing?: (files: string[]) => void;
}

export interface SearchOptions<Answer> extends CallOptions {
  /** Gets the answer so far, first after a tenth of a second and then ever more seldom. It gets the last one too. */
  onProgress?: (answer: Answer) => void;
  /** Ends the search with the first answer for which it is true. */
  until?: (answer: Answer) => boolean;
}

export interface PuzzleOptions extends SearchOptions<Puzzle> {
  /** The most moves that a win may take, counting both players'. */
  within?: number;
  /** Whether every move but the last must threaten to make a line. */
  fours?: boolean;
}

export interface ComposeOptions extends CallOptions {
  /** The fewest and the most moves in the solution, counting both players'. The default is 3 to 9. */
  plies?: readonly [least: number, most: number];
  /** A whole number that picks the puzzle. By default it is random. */
  seed?: number;
}

const USUAL_SECONDS = 10;
const MOVE_SECONDS = 1;
const COMPOSING_SECONDS = 60;
/** If so many games have no puzzle in them, there are likely none. */
const MOST_GAMES = 300;
const MOST_PLIES = 400;
const SEEDS = 2 ** 32;
const LEAST_MEMORY = 1 << 20;
/** Half of all that WebAssembly can address. */
const MOST_MEMORY = 2 ** 31;

/**
 * Answers questions about perfect play, and gives advice where it cannot. It searches on a thread of its
 * own, takes calls in turn, and remembers what it proves for as long as it is asked about the same game.
 */
export class Solver {
  readonly #thread: Thread;
  #latest?: Analysis;

  constructor({ memory, onMissing }: SolverOptions = {}) {
    if (memory !== undefined) within("memory", memory, LEAST_MEMORY, MOST_MEMORY);
    this.#thread = new Thread(onMissing, memory);
  }

  /** Everything that can be proved about the position within 10 seconds, and advice if the best moves cannot. */
  analyse(position: Position, options: SearchOptions<Analysis> = {}): Promise<Analysis> {
    return this.#search(position, options, async (ask, time) => {
      const analysis = withEarlier(await ask("analyse", JSON.stringify(position), time), this.#latest);
      this.#latest = structuredClone(analysis);
      return analysis;
    });
  }

  /** Judges each of the moves that led to the position, within 10 seconds. */
  review(position: Position, options: SearchOptions<Review> = {}): Promise<Review> {
    return this.#search(position, options, (ask, time) => ask("review", JSON.stringify(position), time));
  }

  /** Every first move that wins, each with its shortest length and its line, as far as 10 seconds allow. */
  async puzzle(position: Position, { within: most, fours = false, ...options }: PuzzleOptions = {}): Promise<Puzzle> {
    if (most !== undefined) whole("within", most, 1, MOST_PLIES);
    return this.#search<Puzzle>(position, options, async (ask, time) => {
      const puzzle: Puzzle = await ask("puzzle", JSON.stringify(position), time, most, fours);
      return { ...puzzle, game: { ...position.game } };
    });
  }

  /** A new puzzle with exactly one solution, or null if none is found within a minute. */
  async compose(game: Game, options: ComposeOptions = {}): Promise<(Puzzle & { position: Position }) | null> {
    const { plies = [3, 9], seed = randomSeed(), timeLimit = COMPOSING_SECONDS, signal } = options;
    const least = whole("plies[0]", plies[0], 1, MOST_PLIES);
    const most = whole("plies[1]", plies[1], least, MOST_PLIES);
    // Neighbouring seeds must not try the same games.
    const firstSeed = (whole("seed", seed, 0, SEEDS - 1) * MOST_GAMES) % SEEDS;
    seconds(timeLimit);
    return this.#thread.run(game, signal, async (ask) => {
      const timeLeft = countdown(timeLimit);
      for (let tries = 0; tries < MOST_GAMES && timeLeft() > 0; tries++) {
        const puzzle: Puzzle | null = await ask(
          "compose",
          JSON.stringify(game),
          timeLeft(),
          least,
          most,
          firstSeed + tries,
        );
        if (!puzzle) continue;
        const position = game.position(puzzle.board, { notation: "board", toMove: puzzle.to_move! });
        return { ...puzzle, game: { ...game }, position };
      }
      return null;
    });
  }

  /** The value alone, with one move that keeps it, within 10 seconds. It is one search, and uses no book. */
  async solve(position: Position, { timeLimit = USUAL_SECONDS, signal }: CallOptions = {}): Promise<Solution> {
    const time = seconds(timeLimit);
    return this.#thread.run(gameOf(position), signal, (ask) => ask("solve", JSON.stringify(position), time));
  }

  /** The strongest move that is found within a second. Among equally good moves it picks at random. */
  async choose(position: Position, { timeLimit = MOVE_SECONDS, signal }: CallOptions = {}): Promise<Choice> {
    const time = seconds(timeLimit);
    return this.#thread.run(gameOf(position), signal, (ask) =>
      ask("choose", JSON.stringify(position), time, randomSeed()),
    );
  }

  /** Gets the game's book and networks now, and rejects if it cannot. A search would get them by itself. */
  async prepare(game: Game): Promise<void> {
    await Promise.all(filesOf(game).map((file) => file.get()));
  }

  /** Aborts its calls, and frees its thread and its tables. A later call starts afresh. */
  close(): void {
    this.#thread.close();
  }

  async #search<Answer extends { complete: boolean }>(
    position: Position,
    { timeLimit = USUAL_SECONDS, signal, onProgress, until }: SearchOptions<Answer>,
    round: (ask: Ask, time: number) => Promise<Answer>,
  ): Promise<Answer> {
    seconds(timeLimit);
    return this.#thread.run(gameOf(position), signal, async (ask) => {
      let answer!: Answer;
      for (const time of rounds(timeLimit)) {
        answer = await round(ask, time);
        onProgress?.(answer);
        if (answer.complete || until?.(answer)) break;
      }
      return answer;
    });
  }
}
