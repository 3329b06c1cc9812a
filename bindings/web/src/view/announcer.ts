// Tells a screen reader of each move, and of each search's result once it has ended.

import type { Position } from "inarow";
import * as words from "../words";
import { html, part } from "./dom";

/** Two moves can come at once, and each should be heard. */
const KEPT_SENTENCES = 4;

let announced: Position | undefined;
let lastResult = "";

function announce(sentence: string): void {
  const log = part("announcements");
  log.append(html("p", {}, sentence));
  if (log.children.length > KEPT_SENTENCES) log.firstElementChild!.remove();
}

/** `remarks` say how the game has ended or died, or which moves are forbidden. */
export function announcePosition(position: Position, remarks: string): void {
  const old = announced;
  announced = position;
  if (!old || JSON.stringify(old) === JSON.stringify(position)) return;
  lastResult = "";
  announce(`${change(old, position)} ${words.headline(position)}. ${remarks}`.trim());
}

export function announceResult(sentence: string): void {
  if (sentence && sentence !== lastResult) announce(sentence);
  lastResult = sentence;
}

function change(old: Position, position: Position): string {
  const { game, moves } = position;
  const last = moves.at(-1);
  if (last)
    return `Move ${moves.length}: ${words.name(game, position.stone(last)!)} played ${words.place(game, last)}.`;
  const [cell, second] = game.cells().filter((own) => old.stone(own) !== position.stone(own));
  if (!cell || second || !game.equals(old.game)) return position.ply ? "A set-up position." : "The board is empty.";
  const stone = position.stone(cell);
  return `${words.capitalised(words.place(game, cell))} is now ${stone ? words.name(game, stone) : "empty"}.`;
}
