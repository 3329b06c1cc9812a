// Asks the engine whatever the table calls for, and holds what it has found.

import { type Analysis, type Choice, type Game, type Review, Solver } from "inarow";
import { lookOf } from "../games";
import { isLost, linesOf } from "../lines";
import { Rival } from "./rival";
import { Supplies } from "./supplies";
import type { Table } from "./table";

/** In seconds. */
const TIME = { analyse: 4, review: 12, puzzle: 4, move: 2.5, longer: 120 };
const KEPT_REVIEWS = 8;
/** The fewest and the most plies in a new puzzle's solution. */
const LENGTHS = { short: [3, 5], medium: [6, 9], long: [10, 15] } as const;

export type PuzzleLength = keyof typeof LENGTHS;

/** What has been found about the question in hand. */
export interface Findings {
  analysis?: Analysis;
  review?: Review;
  hint?: Choice;
  /** Whether the user has asked for a puzzle's answer. */
  isRevealed?: boolean;
  /** Whether a new puzzle was asked for. If the search for one is over, it found none. */
  wantsPuzzle?: boolean;
}

export class Thinker {
  found: Findings = {};
  puzzleLength: PuzzleLength = "short";
  /** The search under way. */
  private search?: AbortController;
  /** The question in hand, as JSON. */
  private asked = "";
  /** By their questions, so that going back to a reviewed game takes no new search. */
  private readonly reviews = new Map<string, Review>();
  private readonly solver: Solver = new Solver({ onMissing: (files) => this.chase(files) });
  private readonly supplies = new Supplies(this.solver, (game) => this.thinkAgain(game));
  private readonly rival = new Rival(this.solver, (files) => this.chase(files));

  constructor(
    private readonly table: Table,
    private readonly show: () => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  get isThinking(): boolean {
    return !!this.search;
  }

  /** The files that the game on the table has to do without. */
  get missing(): string[] {
    return this.supplies.missing(this.table.shown.game);
  }

  /** Starts on what the engine should now be asked, unless it is on that already. */
  follow(): void {
    const { state, shown, isComputersTurn } = this.table;
    const subject = state.mode === "review" ? state.record : shown;
    const question = JSON.stringify([state.mode, state.values, subject, isComputersTurn && state.level]);
    if (question === this.asked) return this.show();
    this.asked = question;
    this.found = { review: this.reviews.get(question) };
    if (this.found.review) this.stop();
    else this.think((signal) => this.answer(signal));
  }

  stop(): void {
    this.search?.abort();
    this.search = undefined;
    this.show();
  }

  thinkLonger(): void {
    this.think((signal) => this.answer(signal, TIME.longer));
  }

  askForHint(): void {
    this.think(async (signal) => {
      this.found.hint = await this.solver.choose(this.table.shown, { timeLimit: TIME.move, signal });
    });
  }

  askForPuzzle(): void {
    this.think((signal) => this.compose(signal));
  }

  /** Gets the game's files ahead of time. If they do not come, the search that needs them will say so. */
  async prepare(): Promise<void> {
    await this.solver.prepare(this.table.shown.game).catch(() => undefined);
  }

  reveal(): void {
    this.found.isRevealed = true;
    this.show();
  }

  private think(work: (signal: AbortSignal) => Promise<void>): void {
    this.search?.abort();
    const search = (this.search = new AbortController());
    work(search.signal)
      .catch((error) => search.signal.aborted || this.fail(error))
      .then(() => search.signal.aborted || this.stop());
    this.show();
  }

  private async answer(signal: AbortSignal, timeLimit?: number): Promise<void> {
    const { state, shown } = this.table;
    if (state.mode === "review" && state.values) return this.review(signal, timeLimit ?? TIME.review);
    if (shown.outcome) return;
    if (state.mode === "analyse" && state.values) await this.analyse(signal, timeLimit ?? TIME.analyse);
    if (state.mode === "puzzle") await (shown.ply ? this.defend(signal) : this.compose(signal));
    if (state.mode === "play") await this.reply(signal);
  }

  private analyse(signal: AbortSignal, timeLimit: number, until?: (analysis: Analysis) => boolean): Promise<Analysis> {
    const onProgress = (analysis: Analysis): void => {
      this.found.analysis = analysis;
      this.show();
    };
    return this.solver.analyse(this.table.shown, { timeLimit, signal, onProgress, until });
  }

  private async review(signal: AbortSignal, timeLimit: number): Promise<void> {
    const onProgress = (review: Review): void => {
      // The first rounds of a longer search know less than the last one did.
      if (this.found.review && provedIn(review) < provedIn(this.found.review)) return;
      this.found.review = review;
      this.show();
    };
    await this.solver.review(this.table.state.record, { timeLimit, signal, onProgress });
    this.reviews.set(this.asked, this.found.review!);
    const [oldest] = this.reviews.keys();
    if (this.reviews.size > KEPT_REVIEWS) this.reviews.delete(oldest!);
  }

  private async reply(signal: AbortSignal): Promise<void> {
    const { table } = this;
    if (!table.isComputersTurn) return void this.prepare();
    table.play([await this.rival.move(table.shown, table.state.level, { timeLimit: TIME.move, signal })]);
  }

  private async compose(signal: AbortSignal): Promise<void> {
    this.found.wantsPuzzle = true;
    const { game } = this.table.shown;
    const [least, most] = LENGTHS[this.puzzleLength];
    // In gomoku a win in three plies is only an open three, which every player sees.
    const plies = [lookOf(game) === "stones" ? Math.max(least, 5) : least, most] as const;
    const puzzle = await this.solver.compose(game, { plies, signal });
    if (!puzzle) return;
    // The same puzzle may come twice, and is then looked at afresh.
    this.asked = "";
    this.table.open(puzzle.position);
  }

  /** Finds out whether the puzzle's win is still there. If so, the defender makes it take as long as it can. */
  private async defend(signal: AbortSignal): Promise<void> {
    const { table } = this;
    // A win's length gets one more round than the win itself, since the user is waiting.
    let roundsWithValue = 0;
    const isEnough = ({ value, line }: Analysis): boolean => line !== null || (value !== null && ++roundsWithValue > 1);
    const analysis = await this.analyse(signal, TIME.puzzle, isEnough);
    if (table.isComputersTurn && isLost(analysis)) table.play(linesOf(analysis)[0]!.cells.slice(0, 1));
  }

  private chase(files: string[]): void {
    void this.supplies.chase(this.table.shown.game, files);
    this.show();
  }

  /** Once the files of `game` have come, what was left unproved without them is asked again. */
  private thinkAgain(game: Game): void {
    const { analysis, review, wantsPuzzle } = this.found;
    this.reviews.clear();
    const isOpen = (analysis ?? review)?.complete === false && !wantsPuzzle;
    if (isOpen && game.equals(this.table.shown.game)) this.think((signal) => this.answer(signal));
    else this.show();
  }
}

function provedIn({ moves }: Review): number {
  return moves.filter((move) => move.after.value).length;
}
