// Copies a link or a position, and saves a picture.

import type { Position } from "inarow";
import * as link from "../state/link";
import type { Table } from "../state/table";
import { part, say } from "../view/dom";
import { savePicture } from "../view/picture";
import { squaresOf } from "../view/squares";
import { type Page, on } from "./wiring";

export function connectSharing({ table, thinker }: Page): void {
  // Only a secure page has a clipboard, so the text is always shown as well.
  const copy = async (text: string): Promise<void> => {
    const field = part("copied");
    field.value = text;
    field.hidden = false;
    field.dataset.link = link.write(table.state);
    field.select();
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    say("notice", isCopied ? "Copied." : "It is selected, ready to copy.");
  };
  on("copy-link", "click", () => copy(new URL(linkToShare(table), location.href).href));
  on("copy-position", "click", () => copy(positionText(table.shown)));
  on("save", "click", () => savePicture(table.shown, squaresOf(table, thinker.found)));
}

/** In a puzzle, or with the values off, later moves might give the answer away. */
function linkToShare({ state }: Table): string {
  if (state.values && state.mode !== "puzzle") return link.write(state);
  const at = state.mode === "puzzle" ? state.from : state.at;
  return link.write({ ...state, record: state.record.at(at), at, reviewed: undefined });
}

/** The board, and whose turn it is unless the board alone reads back as the same position. */
function positionText({ game, board, turn }: Position): string {
  try {
    const alone = game.position(board);
    if (alone.board === board && alone.turn === turn) return board;
  } catch {
    // No game reaches it, so it must be given as a set-up.
  }
  return `${board}\t${game.mark(turn)} to move`;
}
