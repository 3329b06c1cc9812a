// Packs the package, installs it in an empty folder, and runs the examples of its page there, as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

/** The browser's driver and the bundler are the web app's, so that they are installed once. */
const webApp = new URL("../../web/", import.meta.url);
const { chromium } = createRequire(webApp)("playwright-core");
const tool = (name) => fileURLToPath(new URL(`node_modules/.bin/${name}`, webApp));

const folder = mkdtempSync(join(tmpdir(), "inarow-"));
after(() => rmSync(folder, { recursive: true }));
const run = (program, args, options) => execFileSync(program, args, { cwd: folder, encoding: "utf8", ...options });

const packed = run("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: new URL("..", import.meta.url) });
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
run("npm", ["install", "--silent", "--offline", `./${packed.trim()}`]);

const manual = readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
const examples = (language) =>
  [...manual.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms"))].map(([, code]) => code);

test("each example runs, prints what its comments say, and lets the program end", () => {
  assert.ok(examples("js").length > 1);
  for (const code of examples("js")) {
    const printed = run("node", ["--input-type=module"], { input: code });
    for (const [, expected] of code.matchAll(/^console\.log\(.*\); +\/\/ (.*)$/gm)) {
      assert.ok(printed.split("\n").includes(expected), `${expected} is not in\n${printed}`);
    }
  }
});

test("each example is strict TypeScript too, and a wrong type is caught", () => {
  const wrong = 'import { Game } from "inarow";\n// @ts-expect-error\nnew Game().position().play(true);';
  const files = [...examples("js"), wrong].map((code, number) => {
    writeFileSync(join(folder, `example${number}.ts`), code);
    return `example${number}.ts`;
  });
  run(tool("tsc"), [
    "--strict",
    "--noEmit",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    ...files,
  ]);
});

test("the example for browsers runs with no bundler, and through Vite", async (context) => {
  const [page] = examples("html");
  writeFileSync(join(folder, "plain.html"), page);
  writeFileSync(join(folder, "index.html"), page.replace("./node_modules/inarow/dist/browser.js", "inarow"));
  run(tool("vite"), ["build", "--base=./", "--logLevel=error"]);

  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(folder, url)).catch(() => undefined);
    const type = { ".html": "text/html", ".js": "text/javascript" }[extname(url)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  }).listen(0, "127.0.0.1");
  context.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? run("which", ["chromium"]).trim() });
  context.after(() => browser.close());
  for (const file of ["plain.html", "dist/index.html"]) {
    const tab = await browser.newPage();
    await tab.goto(`http://127.0.0.1:${server.address().port}/${file}`);
    await tab.getByText("The winner is A").waitFor({ timeout: 60_000 });
  }
});
