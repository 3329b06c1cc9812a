// The package's public names. `docs/javascript.md` describes them.

export { decode } from "./decode.js";
export { Game, type Rules } from "./game.js";
export { Opponent, type OpponentOptions } from "./opponent.js";
export { Position, type QuickOptions, type ReadOptions } from "./position.js";
export { Solver, type ComposeOptions, type PuzzleOptions, type SearchOptions, type SolverOptions } from "./solver.js";
export type { CallOptions } from "./options.js";
export type * from "./types.js";
