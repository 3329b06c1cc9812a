// The game on the table. Every change goes through here, which is how no game is ever lost.

import type { Cell, Player, Position } from "inarow";
import { continues, sharedMoves, startAlike } from "../games";
import { Address } from "./address";
import * as link from "./link";
import { Shelf } from "./shelf";
import { OPENING, type State } from "./state";

export class Table {
  state = OPENING;
  /** The position on the board. */
  shown = OPENING.record;
  readonly shelf = new Shelf();
  /** The game that last left the table. */
  earlier?: State;
  /** While a position is being set up, the states that Undo and Redo lead to. */
  private undos: State[] = [];
  private redos: State[] = [];
  private readonly address = new Address();

  constructor(private readonly onChange: () => void) {}

  /** The computer's side, where it has one. In a puzzle it defends. */
  get computer(): Player | undefined {
    const { mode, you, record, from } = this.state;
    if (mode !== "play" && mode !== "puzzle") return;
    const user = mode === "play" ? you : record.at(from).turn;
    return user === "A" ? "B" : "A";
  }

  get isComputersTurn(): boolean {
    return this.shown.toMove === this.computer;
  }

  /** The reviewed game, if other moves have taken the place of some of its own. */
  get gameInReview(): Position | undefined {
    const { record, reviewed } = this.state;
    return reviewed && !continues(record, reviewed) ? reviewed : undefined;
  }

  /** A game that this displaces goes on the shelf. Back leads to it, or to the mode before, and not to every step. */
  change(changes: Partial<State>): void {
    const old = this.state;
    const next = { ...old, ...changes };
    const isDisplaced = !continues(next.record, old.record);
    if (isDisplaced) this.shelve();
    if (old.mode === "setup" && isDisplaced) this.remember();
    // Back must not lead to a moment at which the page replies or sets a puzzle, since it would only do so again.
    const isReply = this.isComputersTurn && continues(next.record, this.shown);
    const isAutomatic = isReply || (old.mode === "puzzle" && old.record.ply === 0);
    this.put(next, (isDisplaced && !isAutomatic) || next.mode !== old.mode);
  }

  /** Puts another game on the table. */
  open(record: Position, changes: Partial<State> = {}): void {
    const at = record.moves.length;
    this.change({ record, at, from: at, reviewed: undefined, ...changes });
  }

  /** Takes a game off the shelf. How the user likes to see things stays as it is. */
  restore({ record, at, mode, reviewed, from, you, level }: State): void {
    this.change({ record, at, mode, reviewed, from, you, level });
  }

  /** Opens the link in the address. If that is refused, the address goes back to the game on the table. */
  followAddress(): void {
    let next = this.state;
    try {
      next = link.read(this.address.take());
    } finally {
      if (!continues(next.record, this.state.record)) this.shelve();
      this.forgetEdits();
      this.put(next, false);
    }
  }

  /** Plays `cells`, and puts the first `steps` of them on the board. Later moves stay if they are the same ones. */
  play(cells: Cell[], steps = 1, changes: Partial<State> = {}): void {
    const { record, at, mode } = { ...this.state, ...changes };
    const line = record.at(at).play(...cells);
    const next = { ...changes, record: continues(record, line) ? record : line, at: at + steps };
    // A puzzle's wrong tries are not games to keep.
    if (mode === "puzzle") this.put({ ...this.state, ...next, record: line }, false);
    else this.change({ ...next, mode: mode === "review" ? "analyse" : mode });
  }

  /** Changes the set-up. Only the board that the first change starts from goes on the shelf. */
  edit(position: Position): void {
    if (position.board === this.shown.board && position.turn === this.shown.turn) return;
    if (this.undos.length === 0 || this.state.record.moves.length) return this.open(position);
    this.remember();
    this.put({ ...this.state, record: position, at: 0 }, false);
  }

  returnToReview(): void {
    const { record, reviewed = record } = this.state;
    const at = Math.min(sharedMoves(reviewed, record) + 1, reviewed.moves.length);
    this.change({ record: reviewed, at, mode: "review", values: true });
  }

  canStep(by: 1 | -1): boolean {
    return (by < 0 ? this.undos : this.redos).length > 0 || this.neighbour(this.state.at, by) !== undefined;
  }

  /** Undo or Redo: one change of a set-up if there is one, and otherwise one move. */
  step(by: 1 | -1): void {
    const [source, other] = by < 0 ? [this.undos, this.redos] : [this.redos, this.undos];
    const at = this.neighbour(this.state.at, by);
    if (source.length === 0 && at === undefined) return;
    if (this.state.mode === "setup") other.push(this.state);
    const { record, at: place } = source.pop() ?? { ...this.state, at: at! };
    this.put({ ...this.state, record, at: place }, false);
  }

  /** Goes to the first or the last move. */
  jump(by: 1 | -1): void {
    const at = by < 0 ? this.neighbour(this.firstPlace - 1, 1) : this.state.record.moves.length;
    if (at === undefined || at === this.state.at) return;
    if (this.state.mode === "setup") this.remember();
    this.change({ at });
  }

  /** The next place to stand, going by `step`. Against the computer, that is never its turn. */
  neighbour(from: number, step: 1 | -1): number | undefined {
    const { record } = this.state;
    const end = record.moves.length;
    let to = from + step;
    if (to >= 0 && to <= end && record.at(to).toMove === this.computer) to += step;
    // The end can always be reached, even if the computer has yet to reply there.
    if (from < end) to = Math.min(to, end);
    return to >= this.firstPlace && to <= end ? to : undefined;
  }

  private get firstPlace(): number {
    return this.state.mode === "puzzle" ? this.state.from : 0;
  }

  /** A game is kept in a mode in which the computer will not displace it again. */
  private shelve(): void {
    const { record, at } = this.state;
    if (record.ply === 0) return;
    const isAtRisk = this.isComputersTurn && at < record.moves.length;
    this.earlier = isAtRisk ? { ...this.state, mode: "analyse" } : this.state;
    this.shelf.add(this.earlier);
  }

  private remember(): void {
    this.undos.push(this.state);
    this.redos = [];
  }

  private forgetEdits(): void {
    this.undos = [];
    this.redos = [];
  }

  private put(state: State, isNewEntry: boolean): void {
    const { record, at, mode } = state;
    this.state = { ...state, reviewed: reviewedIn(state) };
    this.shown = record.at(at);
    if (mode !== "setup") this.forgetEdits();
    if (this.earlier && continues(record, this.earlier.record)) this.earlier = undefined;
    this.address.write(link.write(this.state), isNewEntry);
    this.onChange();
  }
}

/** A game becomes the reviewed one when it is reviewed, unless it is a side line of the one that was. */
function reviewedIn({ record, mode, reviewed }: State): Position | undefined {
  const kept = reviewed && startAlike(reviewed, record) ? reviewed : undefined;
  const isSideLine = kept && !continues(record, kept);
  return mode === "review" && !isSideLine ? record : kept;
}
