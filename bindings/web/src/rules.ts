// The engine's quick calls, made on the page's own thread. Each throws an Error that names the cause.

import * as engine from "../generated/engine.js";
import type { Mark, Rules, Scene, View } from "./types";

export const PRESETS: Record<string, Rules> = {
  "Noughts and crosses": { game: "3,3,3", gravity: false, misere: false, exact: false },
  "Connect Four": { game: "6,7,4", gravity: true, misere: false, exact: false },
  Gomoku: { game: "15,15,5", gravity: false, misere: false, exact: false },
  "Gomoku, exactly five": { game: "15,15,5", gravity: false, misere: false, exact: true },
};

export function rulesKey({ game, gravity, misere, exact }: Rules): string {
  return [game, gravity, misere, exact].join();
}

export function presetName(rules: Rules): string | undefined {
  return Object.entries(PRESETS).find(([, preset]) => rulesKey(preset) === rulesKey(rules))?.[0];
}

export async function load(): Promise<WebAssembly.Module> {
  const module = await WebAssembly.compile(await (await fetch("engine.wasm")).arrayBuffer());
  await engine.default({ module_or_path: module });
  return module;
}

export function view(scene: Scene): View {
  return JSON.parse(engine.view(JSON.stringify(scene)));
}

export function read(scene: Scene, text: string, notation: string): Scene {
  return JSON.parse(engine.read(JSON.stringify(scene), text, notation));
}

export function edit(scene: Scene, cell: number | undefined, mark: Mark | "."): Scene {
  return JSON.parse(engine.edit(JSON.stringify(scene), cell, mark));
}
