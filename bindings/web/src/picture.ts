// The board as a PNG file, with the values if they are on show.

import type { Analysis, View } from "./types";
import * as words from "./words";

const INK = "#1b1f24";
const FILLS: Record<words.Result, string> = { win: "#d3f2d8", draw: "#f3f0df", lose: "#fbdcdc", unknown: "white" };

function draw(view: View, values?: Analysis): HTMLCanvasElement {
  const { rows, cols, gravity } = view.game;
  const side = Math.ceil(900 / Math.max(rows, cols));
  const canvas = Object.assign(document.createElement("canvas"), { width: cols * side + 120, height: rows * side + 150 });
  const pen = Object.assign(canvas.getContext("2d")!, { textAlign: "center", textBaseline: "middle", fillStyle: "white" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const write = (text: string, x: number, y: number, size: number, colour = INK): void => {
    Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, fillStyle: colour });
    pen.fillText(text, x, y, canvas.width);
  };
  const options = new Map(values?.moves.map((option) => [words.square(view, option.cell), option]));
  view.cells.forEach((square, index) => {
    const [left, top] = [60 + (index % cols) * side, 60 + Math.floor(index / cols) * side];
    const [x, y] = [left + side / 2, top + side / 2];
    const option = options.get(square);
    const result = words.result(option?.value ?? null, view.toMove);
    Object.assign(pen, { fillStyle: square.made ? INK : FILLS[result], strokeStyle: "#57606a", lineWidth: 2 });
    pen.fillRect(left, top, side, side);
    pen.strokeRect(left, top, side, side);
    if (index < cols) write(square.margins[0], x, 34, 24);
    if (index % cols === 0) write(square.margins[1], 30, y, 24);
    if (option) write(words.SIGNS[result] + (result === "draw" ? "" : (option.plies ?? "")), x, y, side * 0.3);
    if (!square.stone) return;
    const isFirst = square.stone === "A";
    if (gravity) {
      pen.fillStyle = isFirst ? "#d7332b" : "#f6c924";
      pen.beginPath();
      pen.arc(x, y, side * 0.42, 0, 2 * Math.PI);
      pen.fill();
    }
    const colour = gravity ? (isFirst ? "white" : INK) : square.made ? "white" : isFirst ? "#0b5cad" : "#b3470b";
    write(isFirst ? "X" : "O", x, y + side * 0.04, side * (gravity ? 0.35 : 0.65), colour);
  });
  write(words.headline(view), canvas.width / 2, canvas.height - 44, 34);
  return canvas;
}

export function savePicture(view: View, values?: Analysis): void {
  const href = draw(view, values).toDataURL("image/png");
  Object.assign(document.createElement("a"), { href, download: "inarow.png" }).click();
}
