// A benchmark, not a test: `INAROW=… node bindings/web/tests/timing.js`.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inarow, reply, served } from "./server.js";
import { open, settled } from "./site.js";

const since = (start) => `${((performance.now() - start) / 1000).toFixed(2)} s`;

test("start-up, and search against the native build on one thread", async () => {
  let start = performance.now();
  const page = await open();
  await settled(page);
  console.log(`3×3 is analysed in ${since(start)}`);
  start = performance.now();
  await page.selectOption("#preset", "Connect Four");
  await settled(page);
  console.log(`Connect Four's first moves in ${since(start)}`);

  const module = readFileSync(new URL("../../js/dist/browser.js", import.meta.url));
  served.interfere = (file, response) => file === "browser.js" && reply(response, file, module);
  for (const [game, ...moves] of [
    ["connect4"],
    ["connect4", "c1", "d1", "e1", "b1"],
    ["9,4,4"],
    ["7,8,5"],
    ["gomoku", "h8", "a1"],
  ]) {
    const inBrowser = () =>
      page.evaluate(
        async ({ game, moves }) => {
          const { Game, Solver } = await import("./browser.js");
          const solver = new Solver();
          return solver.solve(new Game(game).position(moves), { timeLimit: Infinity }).finally(() => solver.close());
        },
        { game, moves },
      );
    const natively = () =>
      inarow("solve", "--game", game, "--threads", "1", "--memory", "192M", ...(moves.length ? [moves.join(" ")] : []));
    const ratios = [];
    for (let round = 0; round < 3; round++) {
      const [web, native] = [await inBrowser(), natively()];
      if (web.value !== native.value) throw new Error(`${game}: the values differ`);
      ratios.push((web.seconds / native.seconds).toFixed(2));
    }
    console.log(game, ...moves, `takes ${ratios.join(", ")} times the native time`);
  }
});
