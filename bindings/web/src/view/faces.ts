// What one cell looks like, and what a screen reader says of it. Whatever is proved is a solid square with a sign,
// and an estimate is a dashed circle with a tilde.

import type { Game, Player, Position } from "inarow";
import { lookOf, starPoints } from "../games";
import * as words from "../words";
import { html, svg } from "./dom";
import type { Square } from "./squares";

/** On a larger board, a question mark on every cell would hide what is known. */
const FEW_CELLS = 64;

export function description({ game, toMove }: Position, square: Square): string {
  const { cell, stone, number, proved, chance, foul, flags } = square;
  const facts = [stone ? words.name(game, stone) : "empty"];
  if (number) facts.push(`move ${number}`);
  if (foul) facts.push(`forbidden: ${words.foulName(foul)}`);
  if (proved) facts.push(words.prospect(proved, toMove, chance));
  return `${words.place(game, cell)}: ${[...facts, ...flags].join(", ")}`;
}

export function face({ game, toMove }: Position, { stone, number, proved, chance, foul, flags }: Square): Element[] {
  if (stone) return [stoneFace(game, stone, number, flags.includes("in the line"))];
  if (foul) return [svg("svg", { viewBox: "0 0 100 100", class: "stone foul" }, svg("use", { href: "#mark-A" }))];
  if (chance !== undefined) return [estimateBadge(chance)];
  const result = words.result(proved?.value ?? null, toMove);
  if (!proved || (result === "unknown" && game.rows * game.cols > FEW_CELLS)) return [];
  return [provedBadge(result, proved.plies)];
}

export function estimateBadge(chance: number): HTMLElement {
  return html(
    "span",
    { class: "badge estimate" },
    html("i", { "data-sign": "~" }),
    `${words.percent(chance)}`,
    html("small", {}, "%"),
  );
}

export function provedBadge(result: words.Result, plies: number | null): HTMLElement {
  const distance = plies && result !== "draw" ? `${plies}` : "";
  const verb = result === "unknown" ? "" : words.VERBS[result];
  const text = html("span", {}, html("small", {}, distance ? `${verb} in ` : verb), distance);
  return html("span", { class: `badge ${result}` }, html("i", { "data-sign": words.SIGNS[result] }), text);
}

/** A disc carries its mark, so that it can be told without its colour. */
export function stoneFace(game: Game, player: Player, number?: number, isInLine = false): SVGElement {
  const look = lookOf(game);
  const parts: SVGElement[] = [];
  if (look !== "marks") parts.push(svg("circle", { class: "body", cx: 50, cy: 50, r: 46 }));
  if (look === "marks" || (look === "discs" && !number && !isInLine))
    parts.push(svg("use", { href: `#mark-${player}` }));
  if (number) parts.push(svg("text", { x: 50, y: 50 }, `${number}`));
  else if (isInLine && look !== "marks") parts.push(svg("use", { href: "#star", class: "star" }));
  return svg("svg", { viewBox: "0 0 100 100", class: `stone ${player}` }, ...parts);
}

/** The lines of a go board, which pass through the middles of the cells. */
export function crossings(game: Game): SVGElement {
  const { rows, cols } = game;
  const across = Array.from({ length: rows }, (_, row) => `M0 ${row}H${cols - 1}`);
  const down = Array.from({ length: cols }, (_, col) => `M${col} 0V${rows - 1}`);
  return svg(
    "svg",
    { class: "crossings", viewBox: `-0.5 -0.5 ${cols} ${rows}`, "aria-hidden": "true" },
    svg("path", { d: [...across, ...down].join("") }),
    ...starPoints(game).map(([row, col]) => svg("circle", { cx: col, cy: row, r: 0.11 })),
  );
}
