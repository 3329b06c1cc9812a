// What passes between a solver and its worker.

import type { Engine } from "../generated/inarow_js.js";

/** The first message. */
export interface Setup {
  compiled: WebAssembly.Module;
  memory: number;
  files: { name: string; bytes: Uint8Array }[];
}

type Search = "analyse" | "review" | "solve" | "puzzle" | "compose" | "choose" | "act";
/** Each later message: a method of the engine, and its arguments. */
export type Question = { [Name in Search]: [Name, ...Parameters<Engine[Name]>] }[Search];
export type Reply = { json: string } | { error: string };

/** A worker, as each host gives it. It has one question at a time. */
export interface Helper {
  post(message: Setup | Question): void;
  /** Says whether a reply is awaited, since only then should a program wait for the worker. */
  setBusy(isBusy: boolean): void;
  end(): void;
}
