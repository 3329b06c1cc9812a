// Opens a game from text or from a file.

import { Game, type Notation, Position, decode } from "inarow";
import { part } from "../view/dom";
import { other } from "../words";
import { type Page, on } from "./wiring";

/** The package refuses anything longer, so there is no need to read more of a file. */
const LONGEST_FILE = (1 << 20) + 1;

export function connectOpening({ table, board }: Page): void {
  const open = (text: string): void => {
    const record = withXAsA(read(text, table.shown.game));
    table.open(record, record.moves.length ? { mode: "review", values: true } : { mode: "analyse" });
    board.reveal();
  };
  const openFile = async (): Promise<void> => {
    const [file] = part("file").files ?? [];
    const bytes = await file?.slice(0, LONGEST_FILE).arrayBuffer();
    part("file").value = "";
    if (bytes) open(await decode(new Uint8Array(bytes)));
  };
  on("paste", "submit", () => open(part("text").value), "That text was not opened");
  on("file", "change", openFile, "That file was not opened");
}

function read(text: string, game: Game): Position {
  // This is what “Copy position” writes where the stones do not tell the turn.
  const [, board, mark] = text.trim().match(/^(\S{1,500})\s+([XO]) to move$/) ?? [];
  if (board) return game.position(board, { notation: "board", toMove: mark === "X" ? "A" : "B" });

  const notation = (part("notation").value || undefined) as Notation | undefined;
  try {
    return part("own-rules").checked ? game.position(text, { notation }) : Position.read(text, { notation, game });
  } catch (error) {
    const position = startedByO(text, game);
    if (position) return position;
    throw error;
  }
}

/** A board with one O more than it has X's says by that alone that O started. */
function startedByO(text: string, game: Game): Position | undefined {
  try {
    const position = game.position(text, { notation: "board", toMove: "A" });
    return stones(position, "O") === stones(position, "X") + 1 ? position : undefined;
  } catch {
    return undefined;
  }
}

function stones({ board }: Position, mark: string): number {
  return board.split(mark).length - 1;
}

/**
 * A record may say that O starts, and on this page X is always A. The marks stay and B starts, except under renju,
 * where A is Black whatever the mark.
 */
function withXAsA(position: Position): Position {
  if (position.game.first === "X") return position;
  const json = position.toJSON();
  const game = new Game(json.game, { first: "X" });
  if (!game.renju) return new Position({ ...json, game, turn: other(json.turn) });
  return new Position({ ...json, game, start: json.start.replace(/[XO]/g, (mark) => (mark === "X" ? "O" : "X")) });
}
