// The main paths in Firefox and in WebKit, as Debian packages them. WebKit needs a display, such as xvfb-run gives.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { address } from "./server.js";

async function firefox(context) {
  const executablePath = execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  context.after(() => browser.close());
  const page = await browser.newPage();
  return {
    go: (url) => page.goto(url),
    click: (selector) => page.click(selector),
    run: (script, ...given) => page.evaluate(script, ...given),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Speaks the few commands of WebDriver that the test needs. */
async function webKit(context) {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  let session = "";
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${session}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  };
  context.after(() => send("DELETE", "").finally(() => driver.kill()));
  await until(() => send("GET", "/status").catch(() => false), "the driver");
  session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  return {
    go: (url) => send("POST", "/url", { url }),
    click: async (selector) => {
      const [id] = Object.values(await send("POST", "/element", { using: "css selector", value: selector }));
      await send("POST", `/element/${id}/click`, {});
    },
    run: (script, ...args) => send("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args }),
  };
}

async function until(isDone, what) {
  for (const end = Date.now() + 90_000; !(await isDone()); await pause(50))
    assert.ok(Date.now() < end, `waiting for ${what}`);
}

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webKit })) {
  test(`analyse, play, review, solve a puzzle and reload in ${name}`, async (context) => {
    const { go, click, run } = await launch(context);
    const text = (selector) => run((selector) => document.querySelector(selector)?.textContent ?? "", selector);
    const says = (selector, expected) =>
      until(async () => expected.test(await text(selector)), `${expected} in ${selector}`);
    const follow = (link) => run((link) => void (location.hash = link), `v=2&${link}&end`);
    const play = (place) => click(`.cell[aria-label^="${place}:"]`);

    await go(address);
    await says("#perfect", /Perfect play draws/);
    await play("b2");
    await play("b3");
    await says("#perfect", /X can force a win in 5 moves/);
    await click("#to-review");
    await says("#highlights", /Turning point: 2/);
    await click("#highlights .try");
    await says("#perfect", /Perfect play draws/);
    await go("about:blank");
    await run(() => history.back());
    // WebKit's driver may never answer a script that it sends to a page which is being left.
    await pause(1000);
    await says("#perfect", /Perfect play draws/);
    await click("#return");
    await click("#to-puzzle");
    await says("#progress", /Find the win for X/);
    await play("a1");
    await says("#progress", /Right/);

    await follow("game=connect4");
    await says("#perfect", /Red can force a win in 41 moves/);
    await click("#to-play");
    await play("column 4, row 6");
    await says("#announcements", /Move 2: Yellow played/);
    await click("#new");
    await click("#earlier");
    await says("#announcements p:last-child", /Move 2: Yellow played/);

    await follow("game=20,20,5&moves=j10-k11-j11-j12");
    await says("#standing", /About \d+%/);
    const { width, height } = await run(() => document.querySelector(".cell").getBoundingClientRect().toJSON());
    assert.ok(width >= 15 && Math.abs(width - height) < 1, `a cell is ${width} by ${height}`);
    await run(
      () => Array.from({ length: 300 }, (_, at) => document.getElementById(at % 2 ? "redo" : "undo").click()).length,
    );
    await click("#undo");
    await until(() => run(() => location.hash.includes("&at=3&")), "the address");
    assert.equal(await text("#problem"), "");
  });
}
