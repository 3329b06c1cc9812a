// The books and networks: which game needs which, and getting them. Every solver shares what has come.

import { read } from "#host";
import { engine } from "./engine.js";
import type { Game } from "./game.js";
import { delay } from "./waiting.js";

/** A search waits no longer than this for a file, and then goes on without it. */
const PATIENCE_MILLIS = 2000;
/** On a board with no more cells than this, everything is proved at once and no network is asked. */
const SMALL_BOARD = 20;

class File {
  bytes?: Uint8Array<ArrayBuffer>;
  /** It resolves when the first download ends or has been waited for long enough. */
  #firstWait?: Promise<unknown>;
  #download?: Promise<void>;
  #hasFailed = false;

  constructor(
    readonly name: string,
    private readonly address: URL,
    readonly isFor: (game: Game) => boolean,
  ) {}

  /** Joins the download under way, or starts one. It rejects if that fails. */
  async get(): Promise<void> {
    if (this.bytes) return;
    this.#download ??= this.#fetch().finally(() => (this.#download = undefined));
    return this.#download;
  }

  /** Makes sure that it is here or on its way. Only the first try is ever waited for. */
  async want(): Promise<void> {
    const ended = this.get().catch(() => undefined);
    await (this.#firstWait ??= delay(PATIENCE_MILLIS, ended));
  }

  async #fetch(): Promise<void> {
    const checker = new engine.Engine(0);
    try {
      const bytes = await read(this.address, this.#hasFailed ? "reload" : "default");
      checker.add_file(this.name, bytes);
      this.bytes = bytes;
    } catch (cause) {
      this.#hasFailed = true;
      throw new Error(`${this.name} did not load: ${(cause as Error).message}`, { cause });
    } finally {
      checker.free();
    }
  }
}

function isGame(name: string): (game: Game) => boolean {
  const rules = engine.named_game(name);
  return (game) => JSON.stringify({ ...game, first: "X" }) === rules;
}

function hasNetworks({ rows, cols, misere }: Game): boolean {
  return rows * cols > SMALL_BOARD && !misere;
}

// Each address is written out, since that is how a bundler finds the file.
const FILES = [
  new File("connect4.book", new URL("./connect4.book", import.meta.url), isGame("connect4")),
  new File("gomoku.book", new URL("./gomoku.book", import.meta.url), isGame("gomoku")),
  new File("gomoku-standard.book", new URL("./gomoku-standard.book", import.meta.url), isGame("gomoku-standard")),
  new File("renju.book", new URL("./renju.book", import.meta.url), isGame("renju")),
  new File(
    "advice-gravity.bin",
    new URL("./advice-gravity.bin", import.meta.url),
    (game) => hasNetworks(game) && game.gravity,
  ),
  new File(
    "advice-open.bin",
    new URL("./advice-open.bin", import.meta.url),
    (game) => hasNetworks(game) && !game.gravity,
  ),
  new File("threats.bin", new URL("./threats.bin", import.meta.url), (game) => hasNetworks(game) && !game.gravity),
];

export function filesOf(game: Game): File[] {
  return FILES.filter((file) => file.isFor(game));
}
