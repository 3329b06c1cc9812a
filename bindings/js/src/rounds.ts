// WebAssembly cannot be asked how it is getting on. So a search is run several times, each time for longer
// and with the tables that the last one left, and every round's answer is reported.

import type { Advice, Analysis, Outcome, Player } from "./types.js";

const FIRST_SECONDS = 0.1;
const GROWTH = 3;

/** A function that gives the seconds that are left of `timeLimit`. */
export function countdown(timeLimit: number): () => number {
  const started = performance.now();
  return () => Math.max(timeLimit - (performance.now() - started) / 1000, 0);
}

/** The seconds of each round. The last takes all that is left of `timeLimit`. */
export function* rounds(timeLimit: number): Generator<number> {
  const timeLeft = countdown(timeLimit);
  for (let seconds = FIRST_SECONDS; ; seconds *= GROWTH) {
    const left = timeLeft();
    if (left < GROWTH * seconds) return yield left;
    yield seconds;
  }
}

/** A later round may spend its time elsewhere, and what an `earlier` one proved of the position still holds. */
export function withEarlier(fresh: Analysis, earlier: Analysis | undefined): Analysis {
  const subject = ({ game, board, to_move }: Analysis): string => JSON.stringify([game, board, to_move]);
  if (!earlier || subject(earlier) !== subject(fresh)) return fresh;
  const moves = fresh.moves.map((move, at) => fillNulls(move, earlier.moves[at]!));
  const merged = { ...fillNulls(fresh, earlier), moves };
  const facts = [merged.status, merged.can_win, merged.plies, merged.best, merged.line, merged.witness];
  const knowsLess = (["status", "value", "plies", "best"] as const).some((fact) => fresh[fact] !== merged[fact]);
  return {
    ...merged,
    complete: [...facts, ...moves.map((move) => move.plies)].every((fact) => fact !== null),
    forced_win: merged.line ? null : merged.forced_win,
    reasons: fresh.best ? fresh.reasons : earlier.reasons,
    advice: merged.best ? [] : corrected(merged, earlier.advice),
    explanation: knowsLess ? earlier.explanation : fresh.explanation,
  };
}

/** `fresh`, with each of its nulls replaced by what `old` has there. */
function fillNulls<Facts extends object>(fresh: Facts, old: Facts): Facts {
  return { ...fresh, ...old, ...Object.fromEntries(Object.entries(fresh).filter(([, fact]) => fact !== null)) };
}

function score(value: Outcome, player: Player | null): number {
  if (value === "Draw") return 0.5;
  return value === player ? 1 : 0;
}

/** The advice, with a proved win first, and a proved loss only if no other move was ever advised. */
function corrected({ advice, moves, to_move }: Analysis, earlier: Advice[]): Advice[] {
  const withProof = (own: Advice): Advice => {
    const value = moves.find(({ cell }) => `${cell}` === `${own.cell}`)?.value;
    return value ? { ...own, chance: score(value, to_move) } : own;
  };
  const fresh = advice.map(withProof);
  const isNew = (old: Advice): boolean => fresh.every(({ cell }) => `${cell}` !== `${old.cell}`);
  const hasHope = fresh.some(({ chance }) => chance > 0);
  const recalled = earlier
    .filter(isNew)
    .map(withProof)
    .filter(({ chance }) => chance === 1 || !hasHope);
  const hopeful = [...fresh, ...recalled].filter(({ chance }) => chance > 0);
  return (hopeful.length ? hopeful : fresh).sort((one, other) => other.chance - one.chance).slice(0, 5);
}
