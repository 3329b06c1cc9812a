// Connects controls to actions, and reports the actions that fail.

import type { Table } from "../state/table";
import type { Thinker } from "../state/thinker";
import type { Board } from "../view/board";
import { part, say } from "../view/dom";
import { capitalised } from "../words";

/** What the controls act on, and the screen is drawn from. */
export interface Page {
  table: Table;
  thinker: Thinker;
  board: Board;
}

/** The package's messages name its options between backticks. Here are the controls that stand for them. */
const CONTROLS: [RegExp, string][] = [
  [/`notation: "(\w+)"`/g, "the notation “$1”"],
  [/`marks[^`]*`/g, "X, O and dots"],
  [/`(first|toMove)[^`]*`/g, "“Set up”"],
  [/`bottomFirst`/g, "their rows the other way round"],
  [/`ignore: \["([^`]*)"\]`/g, "the record without its $1"],
  [/`(gravity|misere|exact|renju|new Game)`/g, "“Change the rules”, and tick “By the rules on the board”"],
];

export function fail(error: unknown, about = ""): void {
  let cause = (error as Error).message;
  for (const [option, control] of CONTROLS) cause = cause.replace(option, control);
  say("problem", about ? `${about}: ${cause}` : capitalised(cause));
}

/** Does what the user asked for, or says why not. */
export async function attempt(action: () => unknown, about?: string): Promise<void> {
  say("problem", "");
  say("notice", "");
  try {
    await action();
  } catch (error) {
    fail(error, about);
  }
}

/** Connects a control. `about` goes before the cause of any failure. */
export function on(id: string, type: string, action: () => unknown, about?: string): void {
  part(id).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    if (part(id).ariaDisabled !== "true") void attempt(action, about);
  });
}
