// The board: a button for each cell, for mouse, touch and keyboard.

import type { Cell, Game, Position } from "inarow";
import { lookOf } from "../games";
import * as words from "../words";
import { html, part, say } from "./dom";
import { crossings, description, face, stoneFace } from "./faces";
import type { Square } from "./squares";

/** A finger covers several cells narrower than this, so the first touch only aims. */
const FINGER_PIXELS = 34;
/** Not every browser counts taps as it counts clicks. */
const DOUBLE_TAP_MILLIS = 300;

export class Board {
  private readonly grid = part<HTMLElement>("board");
  private buttons: HTMLElement[] = [];
  private position!: Position;
  /** The cell that a first touch has picked, and that a second will play. */
  private aimed?: number;
  private isTouch = false;
  private lastTap = { index: -1, time: 0 };

  constructor(private readonly press: (cell: Cell) => void) {
    this.grid.addEventListener("pointerdown", (event) => (this.isTouch = event.pointerType === "touch"));
    this.grid.addEventListener("keydown", (event) => this.moveFocus(event));
  }

  show(position: Position, squares: Square[]): void {
    const old: Position | undefined = this.position;
    this.position = position;
    if (!old?.game.equals(position.game)) this.build(position.game);
    if (old?.board !== position.board) {
      this.aim(undefined);
      this.preview([]);
    }
    squares.forEach((square, index) => {
      const button = this.buttons[index]!;
      const label = description(position, square);
      if (button.ariaLabel === label) return;
      button.ariaLabel = label;
      button.dataset.is = square.flags.map((flag) => flag.replaceAll(" ", "-")).join(" ");
      button.replaceChildren(...face(position, square), ...button.querySelectorAll(".ghost"));
    });
  }

  /** Shows a line of play as faint numbered stones, until it is called with none. */
  preview(line: Cell[]): void {
    const { game, turn } = this.position;
    for (const ghost of this.grid.querySelectorAll(".ghost")) ghost.remove();
    this.grid.classList.toggle("previewing", line.length > 0);
    line.forEach(([row, col], before) => {
      const ghost = stoneFace(game, before % 2 ? words.other(turn) : turn, before + 1);
      ghost.classList.add("ghost");
      this.buttons[row * game.cols + col]?.append(ghost);
    });
  }

  /** On a phone some controls are below the board, which may be out of sight. */
  reveal(): void {
    if (this.grid.getBoundingClientRect().top < 0) scrollTo({ top: 0 });
  }

  /** Makes the margins and the buttons, of which only one at a time is a stop for the Tab key. */
  private build(game: Game): void {
    const { rows, cols, gravity } = game;
    const cells = game.cells();
    const frame = part<HTMLElement>("frame");
    frame.style.setProperty("--rows", `${rows}`);
    frame.style.setProperty("--cols", `${cols}`);
    document.body.dataset.look = lookOf(game);
    const columnName = (cell: Cell): string => (gravity ? words.label(game, cell) : game.cellName(cell).charAt(0));
    part("columns").replaceChildren(...cells.slice(0, cols).map((cell) => html("span", {}, columnName(cell))));
    part("rows").replaceChildren(...Array.from({ length: rows }, (_, row) => html("span", {}, `${rows - row}`)));
    const middle = Math.floor(rows / 2) * cols + Math.floor(cols / 2);
    this.buttons = cells.map((cell, index) => {
      const button = html("button", { type: "button", class: "cell", tabindex: index === middle ? 0 : -1 });
      button.addEventListener("click", (event) => this.isPress(index, event) && this.press(cell));
      button.addEventListener("focus", () => this.buttons.forEach((own) => (own.tabIndex = own === button ? 0 : -1)));
      return button;
    });
    this.grid.replaceChildren(...(lookOf(game) === "stones" ? [crossings(game)] : []), ...this.buttons);
  }

  /** Whether a click is meant as a press. It is not if it only aims, or is the second half of a double click. */
  private isPress(index: number, { detail, timeStamp }: MouseEvent): boolean {
    const isKeyboard = detail === 0;
    if (isKeyboard || !this.isTouch) return detail <= 1;
    if (this.buttons[index]!.offsetWidth < FINGER_PIXELS) {
      const confirms = this.aimed === index;
      this.aim(confirms ? undefined : index);
      return confirms;
    }
    const isRepeat = this.lastTap.index === index && timeStamp - this.lastTap.time < DOUBLE_TAP_MILLIS;
    this.lastTap = { index, time: timeStamp };
    return !isRepeat;
  }

  private aim(index: number | undefined): void {
    this.aimed = index;
    const { game } = this.position;
    this.buttons.forEach((button, at) => {
      const isInSight = index !== undefined && sharesRowOrColumn(at, index, game.cols);
      button.classList.toggle("aimed", at === index);
      button.classList.toggle("sight", isInSight && at !== index);
    });
    say("aim", index === undefined ? "" : `${words.move(game, game.cells()[index]!)}: tap again to confirm`);
  }

  private moveFocus(event: KeyboardEvent): void {
    const at = this.buttons.indexOf(event.target as HTMLElement);
    const { cols } = this.position.game;
    const col = at % cols;
    const steps: Record<string, number> = {
      ArrowLeft: col > 0 ? -1 : 0,
      ArrowRight: col < cols - 1 ? 1 : 0,
      ArrowUp: -cols,
      ArrowDown: cols,
      Home: -col,
      End: cols - 1 - col,
    };
    // A key that is held down would fill a column.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.buttons[at + step]?.focus();
  }
}

function sharesRowOrColumn(one: number, other: number, cols: number): boolean {
  return one % cols === other % cols || Math.floor(one / cols) === Math.floor(other / cols);
}
