// The game on the table: its state, its address, and what the engine is asked about it.

import * as link from "./link";
import type { State } from "./link";
import * as rules from "./rules";
import type { Thinker } from "./thinker";
import type { Answers, Cell, Mark, Scene } from "./types";
import { square } from "./words";

/** Each search has this much longer than the last, whose table it keeps. */
const GROWTH = 3;
const FIRST_MILLIS = 100;
const USUAL_MILLIS = 3000;
const MOVE_MILLIS = 2500;

export class Table {
  state = link.OPENING;
  view = rules.view(this.state.scene);
  analysed?: Answers["analyse"];
  reviewed?: Answers["review"];
  hint?: Answers["choose"];
  /** The game that was reviewed, while another line is being tried in its place. */
  kept?: Pick<State, "scene" | "at">;
  /** What the board was before each change of a set-up. */
  edits: Pick<State, "scene" | "at">[] = [];
  private lastReviewed = "";
  isThinking = false;
  /** The question in hand, and how long its next search may take. */
  private asked = "";
  private millis = FIRST_MILLIS;

  constructor(
    private readonly thinker: Thinker,
    private readonly show: () => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  /** The scene up to the move on show. */
  get shown(): Scene {
    return { ...this.state.scene, moves: this.state.scene.moves.slice(0, this.state.at) };
  }

  /** Whose turn it is, or would be if the game were not over. */
  get turn(): Mark {
    return (this.state.scene.turn === "X") === (this.state.at % 2 === 0) ? "X" : "O";
  }

  get isComputersTurn(): boolean {
    return this.state.mode === "play" && this.view.toMove === (this.state.you === "X" ? "B" : "A");
  }

  /** Throws, and changes nothing, if the engine refuses the scene. */
  change(changes: Partial<State>, history: "pushState" | "replaceState" = "pushState"): void {
    const next = { ...this.state, ...changes };
    const { game } = rules.view(next.scene);
    // A link may give the game by its name.
    const scene = { ...next.scene, game: [game.rows, game.cols, game.k].join(), gravity: game.gravity, exact: !!game.exact };
    this.state = { ...next, scene };
    this.view = rules.view(this.shown);
    const hash = link.write(this.state);
    if (hash !== location.hash) window.history[history](null, "", hash);
    const { mode, level } = this.state;
    if (mode !== "setup") this.edits = [];
    if (mode === "review") this.lastReviewed = JSON.stringify(scene);
    const question = JSON.stringify([mode, mode === "review" ? scene : this.shown, this.isComputersTurn && level]);
    if (question === this.asked) return this.show();
    this.asked = question;
    this.analysed = this.reviewed = this.hint = undefined;
    this.millis = FIRST_MILLIS;
    this.think(() => (this.isComputersTurn ? this.reply() : this.study(mode === "play" ? FIRST_MILLIS : USUAL_MILLIS)));
  }

  /** Plays `steps` of `names` after `at` moves, and leaves the rest to step through. */
  play(names: string[], at = this.state.at, changes: Partial<State> = {}, steps = 1): void {
    const { scene } = this.state;
    const follows = names.every((name, ahead) => scene.moves[at + ahead] === name) && this.state.mode !== "play";
    const isCut = !follows && at < scene.moves.length;
    if (isCut && this.lastReviewed === JSON.stringify(scene)) this.kept ??= { scene, at };
    const moves = follows ? scene.moves : [...scene.moves.slice(0, at), ...names];
    this.change({ ...changes, scene: { ...scene, moves }, at: at + steps }, this.isComputersTurn ? "replaceState" : "pushState");
  }

  names(cells: Cell[]): string[] {
    return cells.map((cell) => square(this.view, cell).name);
  }

  /** The next place to stand, going by `step`. Against the computer, that is never its turn. */
  neighbour(from: number, step: 1 | -1): number | undefined {
    const { scene, mode, you } = this.state;
    const { movers } = mode === "play" ? rules.view(scene) : { movers: [] };
    const at = movers[from + step] === (you === "X" ? "B" : "A") ? from + 2 * step : from + step;
    const within = from < scene.moves.length ? Math.min(at, scene.moves.length) : at;
    return within >= 0 && within <= scene.moves.length ? within : undefined;
  }

  thinkLonger(): void {
    this.think(() => this.study(this.millis));
  }

  askForHint(): void {
    this.think(async () => {
      const hint = await this.thinker.ask({ kind: "choose", scene: this.shown, millis: MOVE_MILLIS });
      if (hint) this.hint = hint;
      return !!hint;
    });
  }

  /** `work` says whether it is still the latest, once it ends. */
  private think(work: () => Promise<boolean>): void {
    const finish = (isLatest: boolean): void => {
      if (!isLatest) return;
      this.isThinking = false;
      this.show();
    };
    this.isThinking = true;
    work().then(finish, (error) => {
      this.fail(error);
      finish(true);
    });
    this.show();
  }

  private async reply(): Promise<boolean> {
    const level = link.LEVELS.indexOf(this.state.level);
    const choice = await this.thinker.ask({ kind: "choose", scene: this.shown, millis: MOVE_MILLIS, level });
    if (choice) this.play(this.names([choice.cell]));
    return false;
  }

  private async study(longest: number): Promise<boolean> {
    for (; this.millis <= longest; this.millis *= GROWTH) {
      const { millis, state } = this;
      const answer = await (state.mode === "review"
        ? this.thinker.ask({ kind: "review", scene: state.scene, millis })
        : this.thinker.ask({ kind: "analyse", scene: this.shown, millis }));
      if (!answer) return false;
      if ("review" in answer) this.reviewed = answer;
      else this.analysed = withEarlier(answer, this.analysed);
      if (answer.complete) break;
      this.show();
    }
    return true;
  }
}

/** A longer search may spend its time elsewhere, and what a shorter one proved still holds. */
function withEarlier(answer: Answers["analyse"], earlier?: Answers["analyse"]): Answers["analyse"] {
  if (!earlier) return answer;
  const proved = <Facts extends object>(old: Facts | undefined, fresh: Facts): Facts => ({
    ...fresh,
    ...old,
    ...Object.fromEntries(Object.entries(fresh).filter(([, fact]) => fact !== null)),
  });
  const moves = answer.analysis.moves.map((option, at) => proved(earlier.analysis.moves[at], option));
  return { ...answer, analysis: { ...proved(earlier.analysis, answer.analysis), moves } };
}
