// The board as a PNG file, with whatever values and numbers are on show.

import type { Cell, Player, Position } from "inarow";
import { type Look, lookOf, starPoints } from "../games";
import * as words from "../words";
import type { Square } from "./squares";

const INK = "#1b1f24";
const WOOD = "#e6bf7a";
const FILLS: Record<words.Result, string> = { win: "#d3f2d8", draw: "#f3f0df", lose: "#fbdcdc", unknown: "white" };
/** A stone's colour, and that of any text on it. */
const COLOURS: Record<Look, Record<Player, { body: string; text: string }>> = {
  marks: { A: { body: "#0b5cad", text: INK }, B: { body: "#b3470b", text: INK } },
  discs: { A: { body: "#d7332b", text: "white" }, B: { body: "#f6c924", text: INK } },
  stones: { A: { body: INK, text: "white" }, B: { body: "white", text: INK } },
};
/** In pixels: the board's longer side, the margin all round it, and the room for a caption below that. */
const BOARD = 900;
const MARGIN = 60;
const CAPTION = 30;

interface Point {
  x: number;
  y: number;
}

class Picture {
  readonly canvas = document.createElement("canvas");
  private readonly pen = this.canvas.getContext("2d")!;
  private readonly look: Look;
  /** The side of a cell. */
  private readonly side: number;

  constructor(private readonly position: Position) {
    const { rows, cols } = position.game;
    this.look = lookOf(position.game);
    this.side = Math.ceil(BOARD / Math.max(rows, cols));
    this.canvas.width = cols * this.side + 2 * MARGIN;
    this.canvas.height = rows * this.side + 2 * MARGIN + CAPTION;
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
    this.pen.strokeStyle = INK;
    this.pen.lineWidth = 2;
    this.pen.fillStyle = "white";
    this.pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  draw(squares: Square[]): void {
    if (this.look === "stones") this.drawCrossings();
    for (const square of squares) {
      this.drawMargins(square.cell);
      this.drawValue(square);
      if (square.stone) this.drawStone(square, square.stone);
    }
    this.write(words.headline(this.position), { x: this.canvas.width / 2, y: this.canvas.height - 44 }, 34);
  }

  private middle([row, col]: Cell): Point {
    return { x: MARGIN + (col + 0.5) * this.side, y: MARGIN + (row + 0.5) * this.side };
  }

  private drawCrossings(): void {
    const { pen, side } = this;
    const { game } = this.position;
    pen.fillStyle = WOOD;
    pen.fillRect(MARGIN, MARGIN, game.cols * side, game.rows * side);
    for (const [row, col] of game.cells()) {
      const { x, y } = this.middle([row, col]);
      if (row > 0 && col > 0) pen.strokeRect(x - side, y - side, side, side);
    }
    for (const cell of starPoints(game)) this.drawDisc(this.middle(cell), 0.09, INK);
  }

  private drawMargins(cell: Cell): void {
    const { game } = this.position;
    const { x, y } = this.middle(cell);
    const column = game.gravity ? words.label(game, cell) : game.cellName(cell).charAt(0);
    if (cell[0] === 0) this.write(column, { x, y: 34 }, 24);
    if (cell[1] === 0) this.write(`${game.rows - cell[0]}`, { x: 30, y }, 24);
  }

  /** The cell's ground, and on it the result of moving there or the estimate. */
  private drawValue({ cell, proved, chance, foul, flags }: Square): void {
    const { pen, side } = this;
    const middle = this.middle(cell);
    const result = words.result(proved?.value ?? null, this.position.toMove);
    const isInLine = flags.includes("in the line");
    if (this.look !== "stones" || result !== "unknown" || isInLine) {
      pen.fillStyle = isInLine ? "#8fe3a6" : FILLS[result];
      pen.fillRect(middle.x - side / 2, middle.y - side / 2, side, side);
      pen.strokeRect(middle.x - side / 2, middle.y - side / 2, side, side);
    }
    if (foul) {
      this.write("×", middle, side, "#a30000");
    } else if (chance !== undefined) {
      pen.setLineDash([6, 5]);
      this.drawDisc(middle, 0.44, "#cfe4fb");
      pen.setLineDash([]);
      this.write(`~${words.percent(chance)}`, middle, side * 0.34);
    } else if (proved?.value) {
      const plies = result === "draw" ? null : proved.plies;
      this.write(`${words.SIGNS[result]}${plies ?? ""}`, middle, side * 0.3);
    }
  }

  private drawStone({ cell, number }: Square, player: Player): void {
    const { side, look } = this;
    const { x, y } = this.middle(cell);
    const { body, text } = COLOURS[look][player];
    const mark = this.position.game.mark(player);
    const baseline = { x, y: y + side * 0.04 };
    if (look === "marks") {
      this.write(mark, baseline, side * 0.65, body);
      if (number) this.write(`${number}`, { x: x + side * 0.34, y: y - side * 0.34 }, side * 0.2, text);
      return;
    }
    this.drawDisc({ x, y }, 0.45, body);
    this.write(`${number ?? (look === "discs" ? mark : "")}`, baseline, side * 0.42, text);
  }

  /** The radius is a share of a cell's side. */
  private drawDisc({ x, y }: Point, radius: number, colour: string): void {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, this.side * radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  private write(text: string, { x, y }: Point, size: number, colour = INK): void {
    this.pen.font = `600 ${size}px system-ui, sans-serif`;
    this.pen.fillStyle = colour;
    this.pen.fillText(text, x, y, this.canvas.width);
  }
}

export function savePicture(position: Position, squares: Square[]): void {
  const picture = new Picture(position);
  picture.draw(squares);
  const link = document.createElement("a");
  link.href = picture.canvas.toDataURL("image/png");
  link.download = "inarow.png";
  link.click();
}
