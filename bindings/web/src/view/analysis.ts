// An analysis: who stands better, and the lines that are worth playing.

import type { Analysis, Game } from "inarow";
import type { Page } from "../controls/wiring";
import { type Line, linesOf } from "../lines";
import * as words from "../words";
import { button, html, part, refill, say, showIf } from "./dom";
import { estimateBadge, provedBadge } from "./faces";

export function showAnalysis(page: Page): void {
  const { state, shown } = page.table;
  const { game } = shown;
  const analysis = state.mode === "analyse" ? page.thinker.found.analysis : undefined;
  showIf("valued", !!analysis);
  showIf("key", !!analysis);
  say("perfect", analysis ? `${words.verdict(game, analysis)} ${words.bestMove(game, analysis)}` : "");
  refill("candidates", ...(analysis ? linesOf(analysis).map((line) => lineRow(page, line)) : []));
  if (!analysis) return;
  showBar(game, analysis);
  say("winnable", words.winnable(game, analysis.can_win ?? []));
  const { heading, lines } = analysis.explanation;
  // A dead draw's lines are shown with the result.
  showIf("open-lines", analysis.status !== "Pending (dead draw)");
  say("lines-heading", words.recoloured(game, heading));
  refill("lines", ...lines.map((text) => html("li", {}, words.recoloured(game, text))));
}

/** A's share is solid if the result is proved, and hatched if it is an estimate. */
function showBar(game: Game, { value, advice, to_move }: Analysis): void {
  const own = advice[0]?.chance ?? 0.5;
  const estimate = to_move === "A" ? own : 1 - own;
  const share = value ? { A: 1, Draw: 0.5, B: 0 }[value] : estimate;
  part("bar").classList.toggle("estimated", !value);
  part("bar").style.setProperty("--share", `${100 * share}%`);
  say("standing", value ? `Proved: ${words.outlook(game, value)}` : words.capitalised(words.standing(game, estimate)));
}

/** A line's worth, and a button for each of its moves. Pointing at one shows the line so far on the board. */
export function lineRow({ table, board }: Page, { cells, proved, chance }: Line): HTMLElement {
  const { game, toMove } = table.shown;
  const steps = cells.map((cell, before) => {
    const attributes = { "aria-label": `Play to ${words.move(game, cell)}, move ${before + 1} of the line` };
    const play = (): void => table.play(cells, before + 1, { mode: "analyse", values: true });
    const step = button(attributes, play, words.label(game, cell));
    step.addEventListener("pointerenter", ({ pointerType }) => {
      if (pointerType === "mouse") board.preview(cells.slice(0, before + 1));
    });
    return step;
  });
  const worth =
    chance === undefined ? provedBadge(words.result(proved.value, toMove), proved.plies) : estimateBadge(chance);
  const spoken = `${words.move(game, proved.cell)}: ${words.prospect(proved, toMove, chance)}`;
  const row = html(
    "li",
    { "data-cells": `${cells}` },
    html("span", { role: "img", "aria-label": spoken }, worth),
    html("div", {}, ...steps),
  );
  row.addEventListener("pointerleave", () => board.preview([]));
  return row;
}
