// Draws the page from the table and from what the engine has found.

import type { Game, Position } from "inarow";
import type { Page } from "../controls/wiring";
import { SWITCHES, continues, presetName } from "../games";
import * as link from "../state/link";
import { MODES } from "../state/state";
import type { Table } from "../state/table";
import * as words from "../words";
import { showAnalysis } from "./analysis";
import { announcePosition, announceResult } from "./announcer";
import { button, enableIf, html, part, refill, say, showIf } from "./dom";
import { showPuzzle } from "./puzzle";
import { showReview } from "./review";
import { squaresOf } from "./squares";

/** The position whose status is on show. */
let described: Position | undefined;

export function show(page: Page): void {
  const { table, thinker, board } = page;
  const { shown } = table;
  board.show(shown, squaresOf(table, thinker.found));
  if (shown !== described) showStatus(shown);
  described = shown;
  showGame(shown.game);
  showControls(table);
  showWaysBack(page);
  showEffort(page);
  showAnalysis(page);
  showReview(page);
  showPuzzle(page);
  say("hinted", thinker.found.hint ? words.hint(shown, thinker.found.hint) : "");
  if (!thinker.isThinking)
    announceResult(["perfect", "review-summary", "progress"].map((id) => part(id).textContent).join(""));
}

function showStatus(position: Position): void {
  const { game, outcome } = position;
  const ending = position.ending();
  const reasons =
    ending && !outcome ? [ending.heading, ...ending.lines].map((text) => words.recoloured(game, text)) : [];
  const sentence = ending ? words.ending(position) : "";
  say("headline", words.headline(position));
  say("status", sentence);
  const fouls = position.forbidden().map(({ cell, foul }) => `${game.cellName(cell)} (${words.foulName(foul)})`);
  say("fouls", fouls.length ? `Forbidden, and marked ×: ${fouls.join(", ")}.` : "");
  refill("why-dead", ...reasons.map((text) => html("li", {}, text)));
  announcePosition(position, [sentence, ...reasons, part("fouls").textContent].join(" ").trim());
}

/** Fills the form only when the game changes, so that what the user is typing there stays. */
function showGame(game: Game): void {
  part("preset").value = presetName(game) ?? "";
  const form = part<HTMLFormElement>("rules");
  if (form.dataset.game === JSON.stringify(game)) return;
  form.dataset.game = JSON.stringify(game);
  for (const size of ["rows", "cols", "k"] as const) part(`rule-${size}`).valueAsNumber = game[size];
  for (const rule of SWITCHES) part(`rule-${rule}`).checked = game[rule];
  say("rules-in-words", words.rules(game));
  part("rules-in-words").classList.toggle("known", !!presetName(game));
  for (const option of document.querySelectorAll<HTMLElement>("[data-player]")) {
    option.textContent = words.name(game, option.dataset.player === "A" ? "A" : "B");
  }
}

function showControls(table: Table): void {
  const { state, shown } = table;
  document.body.dataset.mode = state.mode;
  for (const mode of MODES) {
    part(`to-${mode}`).ariaPressed = `${mode === state.mode}`;
    showIf(mode, mode === state.mode);
  }
  part("values").checked = state.values;
  part("numbers").checked = state.numbers;
  part("you").value = state.you;
  part("level").value = state.level;
  part("turn").value = shown.turn;
  showIf("showing", state.mode === "analyse" || state.mode === "review");
  showIf("after-game", !!shown.outcome);
  if (part("copied").dataset.link !== link.write(state)) showIf("copied", false);
  enableIf("first", table.neighbour(state.at, -1) !== undefined);
  enableIf("undo", table.canStep(-1));
  enableIf("redo", table.canStep(1));
  enableIf("last", table.neighbour(state.at, 1) !== undefined);
  enableIf("hint", shown.toMove !== null && !table.isComputersTurn);
}

function showWaysBack({ table, board }: Page): void {
  const { earlier, gameInReview, shelf, state } = table;
  showIf("return", !!gameInReview);
  showIf("earlier", !!earlier && !gameInReview);
  const games = shelf.games.filter(({ record }) => !continues(state.record, record));
  const entries = games.map((game) => {
    const restore = (): void => {
      table.restore(game);
      board.reveal();
    };
    return html("li", {}, button({ "data-game": JSON.stringify(game) }, restore, words.summary(game.record)));
  });
  refill("shelved", ...entries);
  showIf("shelf", entries.length > 0);
}

/** One button stops a search, and then offers a longer one if something on show is not proved. */
function showEffort({ table, thinker }: Page): void {
  const { mode, values } = table.state;
  const { analysis, review } = thinker.found;
  const { isThinking } = thinker;
  const hasSubject = mode === "review" || (mode === "analyse" && !table.shown.outcome);
  part("main").dataset.thinking = `${isThinking}`;
  say("thinking", isThinking ? "Thinking…" : "");
  say("effort", isThinking ? "Stop" : "Think longer");
  showIf("effort", values && hasSubject && !(analysis ?? review)?.complete);
  say("missing", words.missing(thinker.missing));
}
