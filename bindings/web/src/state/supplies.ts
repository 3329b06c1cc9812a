// Keeps trying for a book or a network that has not come.

import type { Game, Solver } from "inarow";

const FIRST_PAUSE_MILLIS = 1000;
const LONGEST_PAUSE_MILLIS = 30_000;

export class Supplies {
  /** The game whose files are late. */
  private game?: Game;
  private files: string[] = [];

  constructor(
    private readonly solver: Solver,
    private readonly onArrival: (game: Game) => void,
  ) {}

  missing(game: Game): string[] {
    return this.game?.equals(game) ? this.files : [];
  }

  /** Goes on until the files are here, or those of another game are late. */
  async chase(game: Game, files: string[]): Promise<void> {
    this.files = files;
    if (this.game?.equals(game)) return;
    this.game = game;
    for (let pause = FIRST_PAUSE_MILLIS; this.game === game; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        await this.solver.prepare(game);
      } catch {
        await pauseOrReconnect(pause);
        continue;
      }
      if (this.game === game) this.game = undefined;
      this.onArrival(game);
    }
  }
}

function pauseOrReconnect(millis: number): Promise<void> {
  const timeout = AbortSignal.timeout(millis);
  return new Promise((resolve) => {
    addEventListener("online", () => resolve(), { signal: timeout });
    timeout.addEventListener("abort", () => resolve());
  });
}
