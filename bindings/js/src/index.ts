// The package's public names. `docs/javascript.md` describes them.

export { decode } from "./decode.js";
export { Game, type Rules } from "./game.js";
export { Position, type QuickOptions, type ReadOptions } from "./position.js";
export { Solver, type CallOptions, type SearchOptions, type SolverOptions } from "./solver.js";
export type * from "./types.js";
