// A reviewed game: its chart, its turning point, and a remark on each move.

import type { Cell, Game, Review, ReviewedMove } from "inarow";
import type { Page } from "../controls/wiring";
import * as words from "../words";
import { chart } from "./chart";
import { button, html, refill, say } from "./dom";

const VERDICTS = { best: "best", slower_win: "slower win", faster_loss: "faster loss" };

export function showReview(page: Page): void {
  const { state } = page.table;
  const { review } = page.thinker.found;
  const { record } = state;
  const goTo = (at: number): void => page.table.change({ at });
  const hasMoves = state.mode === "review" && record.moves.length > 0;
  refill("chart", ...(hasMoves && review ? [chart(record.game, review, state.at, goTo)] : []));
  refill("highlights", ...(hasMoves && review ? highlights(page, review) : []));
  say("review-summary", state.mode === "review" ? summary(page) : "");
  refill("reviewed", ...(hasMoves ? record.moves.map((_, before) => row(page, before + 1)) : []));
}

/** The turning point, and the move on the board, which a phone has no room to show in the list. */
function highlights(page: Page, { turning_point, mistakes }: Review): HTMLElement[] {
  const { at } = page.table.state;
  const rows: HTMLElement[] = [];
  if (turning_point) {
    rows.push(row(page, turning_point, mistakes.includes(turning_point) ? "Turning point" : "Likely turning point"));
  }
  if (at > 0 && at !== turning_point) rows.push(row(page, at, "On the board"));
  return rows;
}

function summary({ table, thinker }: Page): string {
  const { review } = thinker.found;
  if (!table.state.record.moves.length) return "Play some moves, or open a game below, to see where it was decided.";
  if (!table.state.values) return "The values are off. Turn them on to see how good each move was.";
  if (!review) return "";
  const { moves, mistakes, left_proved_path, dead_draw_at } = review;
  const unproved = moves.filter((move) => !move.before.value || !move.after.value).length;
  const sentences: string[] = [];
  if (mistakes.length === 1) sentences.push(`The result of perfect play changed once, at move ${mistakes[0]}.`);
  else if (mistakes.length)
    sentences.push(`The result changed ${mistakes.length} times, first at move ${mistakes[0]}.`);
  else sentences.push(`No move ${unproved ? "is proved to have " : ""}changed the result of perfect play.`);
  if (left_proved_path) sentences.push(`Move ${left_proved_path} left a proved win, though it may win too.`);
  if (unproved) sentences.push(`${words.count(unproved, "move")} could not be judged by proof.`);
  if (dead_draw_at !== null) sentences.push(`Nobody could win after move ${dead_draw_at}.`);
  return sentences.join(" ");
}

/** The verdict if there is one. Otherwise it is whatever is proved, and an estimate for the rest. */
function remark(game: Game, { verdict, before, after, chance }: ReviewedMove): string {
  const outlook = (value: NonNullable<typeof before.value>): string => words.outlook(game, value);
  if (before.value && after.value) {
    if (verdict === "mistake") return `mistake: ${outlook(before.value)} becomes ${outlook(after.value)}`;
    return verdict ? VERDICTS[verdict] : `keeps ${outlook(after.value)}`;
  }
  if (after.value) return `after it, ${outlook(after.value)} is proved`;
  const estimate = words.standing(game, chance);
  return before.value ? `${outlook(before.value)} was proved before it; now ${estimate}` : estimate;
}

/** The move of this `number`, from 1, with a button for a better one. */
function row({ table, thinker, board }: Page, number: number, title?: string): HTMLElement {
  const { record, at } = table.state;
  const { game } = record;
  const move = thinker.found.review?.moves[number - 1];
  const cell = record.moves[number - 1]!;
  const played = html("b", {}, `${number}. ${words.name(game, record.stone(cell)!)}, ${words.move(game, cell)}`);
  const goTo = (): void => {
    table.change({ at: number });
    board.reveal();
  };
  const text = [...(title ? [html("small", {}, `${title}: `)] : []), played, move ? ` – ${remark(game, move)}` : ""];
  const tryButton = (better: Cell): HTMLElement => {
    const label = `Try ${words.move(game, better)}`;
    const play = (): void => {
      table.play([better], 1, { at: number - 1 });
      board.reveal();
    };
    return button({ class: "try", "data-cell": `${better}`, "aria-label": `${label} at move ${number}` }, play, label);
  };
  const better = move?.advice ?? move?.instead?.[0];
  const doubt = move?.advice ? "doubtful" : "";
  return html(
    "li",
    { class: move?.verdict === "mistake" ? "mistake" : doubt },
    button({ "aria-current": `${number === at}` }, goTo, ...text),
    ...(better ? [tryButton(better)] : []),
  );
}
