// The board: a button for each cell, for mouse, touch and keyboard.

import { html, part, say, svg } from "./dom";
import type { Analysis, Cell, Square, View } from "./types";
import * as words from "./words";

/** A finger covers several cells narrower than this, so the first touch only aims. */
const FINGER_PIXELS = 34;

export interface Marks {
  values?: Analysis;
  last?: string;
  hint?: Cell;
}

export class Board {
  private readonly grid = part<HTMLElement>("board");
  private buttons: HTMLElement[] = [];
  private view?: View;
  private aimed?: number;
  private isTouch = false;

  constructor(private readonly press: (index: number) => void) {
    this.grid.addEventListener("pointerdown", (event) => (this.isTouch = event.pointerType === "touch"));
    this.grid.addEventListener("keydown", (event) => this.steer(event));
  }

  show(view: View, { values, last, hint }: Marks): void {
    const { rows, cols, gravity } = view.game;
    const old = this.view?.game;
    if (old?.rows !== rows || old.cols !== cols || old.gravity !== gravity) this.lay(view);
    else if (this.view?.board !== view.board) this.aim(undefined);
    this.view = view;
    const options = new Map(values?.moves.map((option) => [words.square(view, option.cell).name, option]));
    const best = new Set(values?.best?.map((cell) => words.square(view, cell)));
    view.cells.forEach((square, index) => {
      const option = square.move === square.name ? options.get(square.name) : undefined;
      const flags = {
        "in the line": square.made,
        "last move": square.name === last,
        // Where every move is best, none is worth a ring.
        best: best.has(square) && best.size < options.size,
        hint: hint !== undefined && words.square(view, hint) === square,
      };
      const told = Object.entries(flags).flatMap(([flag, holds]) => (holds ? [flag] : []));
      const place = gravity ? `column ${square.label}, row ${rows - Math.floor(index / cols)}` : square.label;
      const content = square.stone ? words.name(view, square.stone) : "empty";
      const label = [`${place}: ${content}`, ...(option ? [words.prospect(option, view.toMove)] : []), ...told];
      const cell = this.buttons[index]!;
      const result = option && words.result(option.value, view.toMove);
      if (cell.ariaLabel === label.join(", ") && cell.dataset.move === (square.move ?? "")) return;
      cell.ariaLabel = label.join(", ");
      Object.assign(cell.dataset, { move: square.move ?? "", is: [square.stone, result, ...told].join(" ") });
      cell.replaceChildren(...face(square, result, option?.plies));
    });
  }

  /** On a phone the controls are below the board, which may be out of sight. */
  reveal(): void {
    this.grid.scrollIntoView({ block: "nearest" });
  }

  private lay(view: View): void {
    const { rows, cols, gravity } = view.game;
    const frame = part<HTMLElement>("frame");
    frame.style.setProperty("--rows", `${rows}`);
    frame.style.setProperty("--cols", `${cols}`);
    document.body.classList.toggle("gravity", gravity);
    const margin = (square: Square, side: 0 | 1): HTMLElement => html("span", {}, square.margins[side]);
    part("columns").replaceChildren(...view.cells.slice(0, cols).map((square) => margin(square, 0)));
    part("rows").replaceChildren(...view.cells.filter((_, at) => at % cols === 0).map((square) => margin(square, 1)));
    this.buttons = view.cells.map((_, index) => {
      const cell = html("button", { type: "button", class: "cell", tabindex: index === 0 ? 0 : -1 });
      cell.addEventListener("click", (event) => this.click(index, this.isTouch && event.detail > 0));
      cell.addEventListener("focus", () => this.buttons.forEach((own) => (own.tabIndex = own === cell ? 0 : -1)));
      return cell;
    });
    this.grid.replaceChildren(...this.buttons);
    this.aim(undefined);
  }

  private click(index: number, isTouch: boolean): void {
    const mustAim = isTouch && this.aimed !== index && this.buttons[index]!.offsetWidth < FINGER_PIXELS;
    this.aim(mustAim ? index : undefined);
    if (!mustAim) this.press(index);
  }

  private aim(index: number | undefined): void {
    this.aimed = index;
    const cols = this.view?.game.cols ?? 1;
    const isInLine = (at: number): boolean =>
      index !== undefined && (at % cols === index % cols || Math.floor(at / cols) === Math.floor(index / cols));
    this.buttons.forEach((cell, at) => (cell.className = `cell${at === index ? " aimed" : isInLine(at) ? " sight" : ""}`));
    say("aim", index === undefined ? "" : `${this.buttons[index]!.ariaLabel?.split(":")[0]}: tap again to confirm.`);
  }

  private steer(event: KeyboardEvent): void {
    const at = this.buttons.indexOf(event.target as HTMLElement);
    const cols = this.view?.game.cols ?? 1;
    const col = at % cols;
    const steps: Record<string, number> = {
      ArrowLeft: col > 0 ? -1 : 0,
      ArrowRight: col < cols - 1 ? 1 : 0,
      ArrowUp: -cols,
      ArrowDown: cols,
      Home: -col,
      End: cols - 1 - col,
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.buttons[at + step]?.focus();
  }
}

function face({ stone }: Square, result?: words.Result, plies?: number | null): Element[] {
  if (stone) return [svg("svg", { viewBox: "0 0 100 100" }, svg("use", { href: `#stone-${stone}` }))];
  if (!result) return [];
  const distance = plies && result !== "draw" ? `${plies}` : "";
  const word = { win: "wins", draw: "draws", lose: "loses", unknown: "" }[result] + (distance && " in");
  return [html("i", { "data-sign": words.SIGNS[result] }), html("span", {}, html("small", {}, `${word} `), distance)];
}
