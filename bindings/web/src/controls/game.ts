// The controls that choose a game, play it and step through it.

import { type Cell, Game, type Player } from "inarow";
import { PRESETS, SWITCHES } from "../games";
import { MODES, type State } from "../state/state";
import type { Table } from "../state/table";
import type { PuzzleLength } from "../state/thinker";
import { html, part, say } from "../view/dom";
import { type Brush, withStone, withTurn } from "./set-up";
import { type Page, attempt, on } from "./wiring";

/** What a press on a cell of the board does. */
export function press(table: Table, cell: Cell): void {
  const { shown, state } = table;
  if (state.mode === "setup") {
    const brush = document.querySelector<HTMLInputElement>("[name=brush]:checked")!.value as Brush;
    return table.edit(withStone(shown, cell, brush));
  }
  // Under gravity, a press anywhere in a column drops a stone there.
  const move = shown.legalMoves().find(([row, col]) => col === cell[1] && (shown.game.gravity || row === cell[0]));
  if (move && !table.isComputersTurn) table.play([move]);
}

export function connectGame(page: Page): void {
  connectRules(page);
  connectSteps(page);
  connectModes(page);
  on("problem", "click", () => say("problem", ""));
}

function connectRules({ table, board }: Page): void {
  const begin = (game: Game): void => {
    const { mode } = table.state;
    table.open(game.position(), { mode: mode === "review" ? "analyse" : mode });
    board.reveal();
  };
  const chosenRules = (): Game => {
    const sizes = ["rows", "cols", "k"].map((size) => part(`rule-${size}`).valueAsNumber);
    return new Game(sizes.join(), Object.fromEntries(SWITCHES.map((rule) => [rule, part(`rule-${rule}`).checked])));
  };
  part("preset").prepend(...Object.keys(PRESETS).map((name) => html("option", {}, name)));
  on("preset", "change", () => begin(PRESETS[part("preset").value]!));
  on("rules", "submit", () => begin(chosenRules()));
  for (const id of ["new", "again"]) on(id, "click", () => begin(table.shown.game));
}

function connectSteps({ table }: Page): void {
  on("first", "click", () => table.jump(-1));
  on("undo", "click", () => table.step(-1));
  on("redo", "click", () => table.step(1));
  on("last", "click", () => table.jump(1));
  on("return", "click", () => table.returnToReview());
  on("earlier", "click", () => table.earlier && table.restore(table.earlier));
  on("forget", "click", () => {
    table.shelf.clear();
    table.change({});
  });
  addEventListener("keydown", ({ key, target, altKey, metaKey }) => {
    const hasOwnArrows = (target as Element).closest("#board, input, select, textarea");
    if (hasOwnArrows || altKey || metaKey) return;
    if (key === "ArrowLeft") void attempt(() => table.step(-1));
    if (key === "ArrowRight") void attempt(() => table.step(1));
  });
}

function connectModes({ table, thinker }: Page): void {
  const enter = (mode: State["mode"]): void => {
    if (mode === table.state.mode) return;
    // The later moves would give a puzzle away, and a review is nothing without its values.
    if (mode === "puzzle") table.change({ mode, record: table.shown, from: table.state.at });
    else if (mode === "review") table.change({ mode, values: true });
    else table.change({ mode });
  };
  for (const mode of MODES) on(`to-${mode}`, "click", () => enter(mode));
  on("see-review", "click", () => enter("review"));
  on("values", "change", () => table.change({ values: part("values").checked }));
  on("numbers", "change", () => table.change({ numbers: part("numbers").checked }));
  on("effort", "click", () => (thinker.isThinking ? thinker.stop() : thinker.thinkLonger()));
  on("you", "change", () => table.change({ you: part("you").value as Player }));
  on("level", "change", () => table.change({ level: part("level").value as State["level"] }));
  on("hint", "click", () => thinker.askForHint());
  on("new-puzzle", "click", () => thinker.askForPuzzle());
  on("length", "change", () => (thinker.puzzleLength = part("length").value as PuzzleLength));
  on("retry", "click", () => table.step(-1));
  on("answer", "click", () => thinker.reveal());
  on("turn", "change", () => {
    const turn = part("turn").value as Player;
    // If the rules refuse the change, the control must not keep it.
    part("turn").value = table.shown.turn;
    table.edit(withTurn(table.shown, turn));
  });
}
