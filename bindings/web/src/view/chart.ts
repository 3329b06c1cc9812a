// A review's chart of A's chance after each move. A proved stretch is a solid line, and an estimated one is dashed.

import type { Game, Review } from "inarow";
import * as words from "../words";
import { svg } from "./dom";

const WIDTH = 360;
const HEIGHT = 76;
/** The room for the players' names on the left, and for a dot on each other side. */
const LEFT = 46;
const EDGE = 7;
const SCORES = { A: 1, Draw: 0.5, B: 0 };

interface Point {
  /** How many moves have been played. */
  ply: number;
  x: number;
  y: number;
  isProved: boolean;
  title: string;
}

function heightOf(chance: number): number {
  return EDGE + (1 - chance) * (HEIGHT - 2 * EDGE);
}

/** There must be a move. A click on the chart goes to the nearest one. */
export function chart(game: Game, review: Review, at: number, goTo: (at: number) => void): SVGElement {
  const step = (WIDTH - LEFT - EDGE) / review.moves.length;
  const x = (ply: number): number => LEFT + ply * step;
  const points = review.moves.map(({ number, after, chance }): Point => {
    const standing = after.value ? `proved to be ${words.outlook(game, after.value)}` : words.standing(game, chance);
    const y = heightOf(after.value ? SCORES[after.value] : chance);
    return { ply: number, x: x(number), y, isProved: !!after.value, title: `After move ${number}: ${standing}` };
  });
  // The start has a point only if it is proved, since a review does not estimate it.
  const { value } = review.moves[0]!.before;
  if (value) points.unshift({ ply: 0, x: x(0), y: heightOf(SCORES[value]), isProved: true, title: "The start" });

  const middle = heightOf(0.5);
  const corners = points.map((point) => `${point.x} ${point.y}`).join("L");
  const trace = (isProved: boolean): string =>
    points
      .slice(1)
      .map((to, before) => ({ from: points[before]!, to }))
      .filter(({ from, to }) => (from.isProved && to.isProved) === isProved)
      .map(({ from, to }) => `M${from.x} ${from.y}L${to.x} ${to.y}`)
      .join("");
  const spot = ({ ply, x, y, isProved, title }: Point): SVGElement => {
    const isMarked = review.mistakes.includes(ply) || ply === review.turning_point;
    const classes = [
      isProved && "proved",
      review.mistakes.includes(ply) && "mistake",
      ply === review.turning_point && "turning",
    ];
    const band = svg("rect", { x: x - step / 2, width: step, height: HEIGHT });
    const dot = svg("circle", { cx: x, cy: y, r: isMarked ? 5 : Math.min(2.5, step / 3) });
    const made = svg("g", { class: classes.filter(Boolean).join(" ") }, svg("title", {}, title), band, dot);
    made.addEventListener("click", () => goTo(ply));
    return made;
  };
  return svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Who stood better after each move, as listed below",
    },
    svg("text", { x: LEFT - 8, y: EDGE + 6 }, words.name(game, "A")),
    svg("text", { x: LEFT - 8, y: middle + 4 }, "Even"),
    svg("text", { x: LEFT - 8, y: HEIGHT - EDGE + 2 }, words.name(game, "B")),
    svg("path", { class: "area", d: `M${points[0]!.x} ${middle}L${corners}V${middle}Z` }),
    svg("path", {
      class: "level",
      d: [0, 0.5, 1].map((chance) => `M${LEFT} ${heightOf(chance)}H${WIDTH - EDGE}`).join(""),
    }),
    svg("path", { class: "cursor", d: `M${x(at)} 0V${HEIGHT}` }),
    svg("path", { class: "trace estimated", d: trace(false) }),
    svg("path", { class: "trace", d: trace(true) }),
    ...points.map(spot),
  );
}
