// A solver's worker: it takes jobs in turn, with the files that their game needs.

import { startHelper } from "#host";
import { compiled } from "./engine.js";
import { filesOf } from "./files.js";
import type { Game } from "./game.js";
import type { Helper, Question, Reply } from "./messages.js";
import { abortable, delay } from "./waiting.js";

/** An aborted search that ends this soon is left to, since a new worker starts with empty tables. */
const GRACE_MILLIS = 120;
const USUAL_MEMORY = 192 << 20;

function warn(files: string[]): void {
  console.warn(`inarow is searching without ${files.join(" and ")}, so it will prove less and play worse`);
}

export type Ask = <Answer>(...question: Question) => Promise<Answer>;

export class Thread {
  #helper?: Helper;
  /** The game and the files that the helper was started for. */
  #startedFor = "";
  #hear?: (reply: Reply) => void;
  #queue: Promise<unknown> = Promise.resolve();
  #closing = new AbortController();

  constructor(
    private readonly onMissing = warn,
    private readonly memory = USUAL_MEMORY,
  ) {}

  /** Runs `job` after those before it. The promise rejects as soon as the caller's signal aborts. */
  run<Result>(game: Game, own: AbortSignal | undefined, job: (ask: Ask) => Promise<Result>): Promise<Result> {
    const signal = AbortSignal.any([this.#closing.signal, ...(own ? [own] : [])]);
    const turn = this.#queue.then(async () => {
      signal.throwIfAborted();
      const files = filesOf(game);
      await abortable(Promise.all(files.map((file) => file.want())), signal);
      const missing = files.filter((file) => !file.bytes);
      if (missing.length) this.onMissing(missing.map((file) => file.name));
      return job((...question) => this.#ask(game, question, signal));
    });
    this.#queue = turn.catch(() => undefined);
    return abortable(turn, signal);
  }

  close(): void {
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#end();
  }

  async #ask<Answer>(game: Game, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const helper = this.#helperFor(game);
    let reply: Reply | undefined;
    const replied = new Promise((resolve) => (this.#hear = (heard): void => resolve((reply = heard))));
    helper.setBusy(true);
    helper.post(question);
    await abortable(replied, signal).catch(() => delay(GRACE_MILLIS, replied));
    helper.setBusy(false);
    // WebAssembly cannot be interrupted, and after a trap its memory is not to be trusted.
    if (!reply || "error" in reply) this.#end();
    signal.throwIfAborted();
    if ("error" in reply!) throw new Error(reply.error);
    return JSON.parse(reply!.json);
  }

  /** WebAssembly never gives memory back, so each game gets a new worker. So does a file that comes late. */
  #helperFor(game: Game): Helper {
    const files = filesOf(game).flatMap(({ name, bytes }) => (bytes ? [{ name, bytes }] : []));
    const purpose = JSON.stringify([game, files.map((file) => file.name)]);
    if (this.#helper && purpose === this.#startedFor) return this.#helper;
    this.#end();
    const helper = startHelper((reply) => helper === this.#helper && this.#hear?.(reply));
    helper.post({ compiled, memory: this.memory, files });
    this.#helper = helper;
    this.#startedFor = purpose;
    return helper;
  }

  #end(): void {
    this.#helper?.end();
    this.#helper = undefined;
  }
}
