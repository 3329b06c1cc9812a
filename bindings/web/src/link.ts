// Everything that the page shows, as the part of its address after `#`. `docs/web.md` has the format.

import type { Mark, Scene } from "./types";

export const MODES = ["analyse", "play", "review", "setup"] as const;
export const LEVELS = ["easy", "medium", "hard", "perfect"] as const;
const RULES = ["gravity", "misere", "exact"] as const;
const MARKS = ["X", "O"] as const;
const VERSION = "1";
const LONGEST = 8000;

export interface State {
  scene: Scene;
  /** How many of the scene's moves are on the board. */
  at: number;
  mode: (typeof MODES)[number];
  values: boolean;
  you: Mark;
  level: (typeof LEVELS)[number];
}

export const OPENING: State = {
  scene: { game: "3,3,3", gravity: false, misere: false, exact: false, start: "", turn: "X", moves: [] },
  at: 0,
  mode: "analyse",
  values: true,
  you: "X",
  level: "perfect",
};

export function write({ scene, at, mode, values, you, level }: State): string {
  const fields = {
    v: VERSION,
    game: scene.game,
    rules: RULES.filter((rule) => scene[rule]).join(),
    start: scene.start.replaceAll(".", "_"),
    turn: scene.turn === "X" ? "" : scene.turn,
    moves: scene.moves.join("-"),
    at: at === scene.moves.length ? "" : at,
    mode,
    you: you === OPENING.you ? "" : you,
    level: level === OPENING.level ? "" : level,
    values: values ? "on" : "off",
  };
  const given = Object.entries(fields).filter(([, value]) => value !== "");
  return `#${given.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

function among<Choice extends string>(name: string, given: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((choice) => choice.toLowerCase() === given.toLowerCase());
  if (!choice) throw new Error(`${name} is “${given}”, and must be one of ${choices.join(", ")}`);
  return choice;
}

/** Checks the form alone. The engine checks the game and the moves. */
export function read(hash: string): State {
  if (hash.length <= 1) return OPENING;
  if (hash.length > LONGEST) throw new Error(`it is longer than ${LONGEST} characters`);
  const fields = new URLSearchParams(hash.slice(1));
  const field = (name: string, usual = ""): string => fields.get(name) || usual;
  const list = (name: string, separator: string): string[] => field(name).split(separator).filter(Boolean);
  if (!field("v")) throw new Error("it has no version, v");
  if (field("v") !== VERSION) throw new Error(`it is version ${field("v")}, and this page reads version ${VERSION}`);
  const rules = list("rules", ",").map((rule) => among("a rule", rule, RULES));
  const moves = list("moves", "-");
  const at = field("at", `${moves.length}`);
  if (!/^\d+$/.test(at) || +at > moves.length) throw new Error(`at is “${at}”, and must be 0 to ${moves.length}`);
  return {
    scene: {
      game: field("game", OPENING.scene.game),
      gravity: rules.includes("gravity"),
      misere: rules.includes("misere"),
      exact: rules.includes("exact"),
      start: field("start").replaceAll("_", "."),
      turn: among("turn", field("turn", "X"), MARKS),
      moves,
    },
    at: +at,
    mode: among("mode", field("mode", OPENING.mode), MODES),
    values: among("values", field("values", "on"), ["on", "off"]) === "on",
    you: among("you", field("you", OPENING.you), MARKS),
    level: among("level", field("level", OPENING.level), LEVELS),
  };
}
