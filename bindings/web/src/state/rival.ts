// The computer as a player, at each of the page's levels.

import { type Cell, Opponent, type Position, type Solver } from "inarow";
import type { State } from "./state";

const STRENGTHS = { easy: 0.2, medium: 0.4, hard: 0.6, expert: 0.8, master: 0.9 };

export class Rival {
  private opponent?: Opponent;

  constructor(
    private readonly solver: Solver,
    private readonly onMissing: (files: string[]) => void,
  ) {}

  /** At the top level the solver plays, since it uses all the time that it is given. */
  async move(
    position: Position,
    level: State["level"],
    options: { timeLimit: number; signal: AbortSignal },
  ): Promise<Cell> {
    if (level === "perfect") return (await this.solver.choose(position, options)).cell;
    const strength = STRENGTHS[level];
    if (this.opponent?.strength !== strength || !this.opponent.game.equals(position.game)) {
      this.opponent?.close();
      this.opponent = new Opponent(position.game, { strength, onMissing: this.onMissing });
    }
    return this.opponent.act(position, options);
  }
}
