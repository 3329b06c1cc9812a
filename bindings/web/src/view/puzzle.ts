// A puzzle: how the user's try is going, with the answer hidden until it is asked for.

import type { Page } from "../controls/wiring";
import { linesOf } from "../lines";
import * as words from "../words";
import { lineRow } from "./analysis";
import { part, refill, say, showIf } from "./dom";

export function showPuzzle(page: Page): void {
  const { table, thinker } = page;
  const { analysis, isRevealed } = thinker.found;
  const isPuzzle = table.state.mode === "puzzle";
  const user = table.computer && words.other(table.computer);
  const isWinning = isPuzzle && !!analysis && analysis.value === user;
  const hasFailed = isPuzzle && !thinker.isThinking && !isWinning && table.shown.outcome !== user;
  say("progress", isPuzzle ? progress(page) : "");
  part("new-puzzle").classList.toggle("main", !isWinning && !(hasFailed && table.canStep(-1)) && !thinker.isThinking);
  part("length").value = thinker.puzzleLength;
  showIf("retry", hasFailed && table.canStep(-1));
  showIf("answer", isWinning && !table.isComputersTurn && !isRevealed);
  refill("solution", ...(isWinning && isRevealed ? [lineRow(page, linesOf(analysis)[0]!)] : []));
}

function progress({ table, thinker }: Page): string {
  const { shown, state, computer } = table;
  const { game } = shown;
  const { analysis, wantsPuzzle } = thinker.found;
  const user = words.other(computer!);
  const isStart = state.at === state.from;
  if (wantsPuzzle) return thinker.isThinking ? "Making a puzzle…" : "No puzzle of that length was found for this game.";
  if (shown.outcome && isStart) return "This game is over, so there is no win to find.";
  if (shown.outcome)
    return shown.outcome === user ? "Solved: you have won against the best defence." : "That does not win.";
  if (!analysis || (!analysis.value && thinker.isThinking))
    return isStart ? "Looking for a win…" : "Checking your move…";

  const { value, plies, forced_win } = analysis;
  if (value === user) {
    const most = plies ?? forced_win?.at_most;
    const length = most ? ` It can be done in ${words.count(Math.ceil(most / 2), "move")} of yours.` : "";
    return (isStart ? `Find the win for ${words.name(game, user)}.` : "Right: that still wins. Go on.") + length;
  }
  if (isStart) {
    const who = words.name(game, user);
    return value ? `${who} cannot force a win here.` : `No win for ${who} could be proved here.`;
  }
  const reply = table.isComputersTurn ? linesOf(analysis)[0]?.cells[0] : undefined;
  const defence = reply ? ` ${words.name(game, computer!)} answers ${words.move(game, reply)}.` : "";
  return (
    (value ? `That does not win: it is now ${words.outlook(game, value)}.` : "No win was found after that.") + defence
  );
}
