// The page's state, as the part of its address after `#`. `docs/web.md` has the format.

import { Game, type Player, type Position } from "inarow";
import { SWITCHES, continues } from "../games";
import { LEVELS, MODES, OPENING, type State } from "./state";

const VERSION = "2";
/** It closes a link of version 2, so that one that has lost its end can be told. */
const END = "&end";
/** A chat program may take the punctuation after a link for a part of it. */
const ENDING = new RegExp(`${END}\\W*$`);
const LONGEST = 8000;

export function write({ record, at, mode, reviewed, from, values, numbers, you, level }: State): string {
  const { game } = record;
  const start = record.at(0);
  const names = ({ moves }: Position): string => moves.map((cell) => game.cellName(cell)).join("-");
  const fields = {
    v: VERSION,
    game: [game.rows, game.cols, game.k].join(),
    rules: SWITCHES.filter((rule) => game[rule]).join(),
    start: start.ply ? start.board.replaceAll(".", "_") : "",
    turn: start.turn === "A" ? "" : "O",
    moves: names(record),
    at: at === record.moves.length ? "" : at,
    reviewed: reviewed && !continues(record, reviewed) ? names(reviewed) : "",
    mode,
    from: mode === "puzzle" && from > 0 ? from : "",
    you: you === OPENING.you ? "" : game.mark(you),
    level: level === OPENING.level ? "" : level,
    values: values ? "" : "off",
    numbers: numbers ? "on" : "",
  };
  const given = Object.entries(fields).filter(([, value]) => value !== "");
  return `#${given.map(([name, value]) => `${name}=${value}`).join("&")}${END}`;
}

/** Takes a link from its `#` on, or "" where there is none. */
export function read(link: string): State {
  if (link === "") return OPENING;
  const fields = new Fields(link);
  const start = startOf(fields);
  const record = start.play(...fields.list("moves", "-"));
  const reviewed = fields.list("reviewed", "-");
  const at = fields.count("at", record.moves.length, record.moves.length);
  return {
    record,
    at,
    mode: fields.choice("mode", MODES, OPENING.mode),
    reviewed: reviewed.length ? start.play(...reviewed) : undefined,
    from: fields.count("from", at, 0),
    values: fields.choice("values", ["on", "off"], "on") === "on",
    numbers: fields.choice("numbers", ["on", "off"], "off") === "on",
    you: fields.player("you"),
    level: fields.choice("level", LEVELS, OPENING.level),
  };
}

function startOf(fields: Fields): Position {
  const rules = fields.list("rules", ",").map((rule) => [among("a rule", rule, SWITCHES), true]);
  const game = new Game(fields.text("game") || "tictactoe", Object.fromEntries(rules));
  const board = fields.text("start").replaceAll("_", ".");
  const toMove = fields.player("turn");
  return game.position(board, { notation: "board", toMove });
}

function among<Choice extends string>(name: string, given: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((choice) => choice.toLowerCase() === given.toLowerCase());
  if (!choice) throw new Error(`${name} is “${given}”, and must be one of ${choices.join(", ")}`);
  return choice;
}

/** The fields of a whole link of a known version. */
class Fields {
  private readonly given: URLSearchParams;

  constructor(link: string) {
    if (link.length > LONGEST) throw new Error(`it is longer than ${LONGEST} characters`);
    this.given = new URLSearchParams(link.slice(1));
    const version = this.text("v");
    if ("#v=".startsWith(link) || (version === VERSION && !ENDING.test(link))) {
      throw new Error(`it has been cut short. A whole link ends with “${END}”, so ask for it again, or copy all of it`);
    }
    if (!version) throw new Error("it has no version, v");
    if (version !== "1" && version !== VERSION) {
      throw new Error(`it is version ${version}, and this page reads versions 1 and ${VERSION}`);
    }
  }

  text(name: string): string {
    return this.given.get(name) ?? "";
  }

  list(name: string, separator: string): string[] {
    return this.text(name).split(separator).filter(Boolean);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[], usual: Choice): Choice {
    return among(name, this.text(name) || usual, choices);
  }

  player(name: string): Player {
    return this.choice(name, ["X", "O"], "X") === "X" ? "A" : "B";
  }

  count(name: string, most: number, usual: number): number {
    const text = this.text(name) || `${usual}`;
    if (!/^\d+$/.test(text) || +text > most) throw new Error(`${name} is “${text}”, and must be 0 to ${most}`);
    return +text;
  }
}
