// The worker's side: it runs the searches, one at a time.

import { Engine, initSync } from "../generated/inarow_js.js";
import type { Question, Reply, Setup } from "./messages.js";

let engine: Engine;

/** The reply to a message, unless that is the first. */
export function serve(message: Setup | Question): Reply | undefined {
  if (!Array.isArray(message)) {
    initSync({ module: message.compiled });
    engine = new Engine(message.memory);
    for (const { name, bytes } of message.files) engine.add_file(name, bytes);
    return;
  }
  const [search, ...given] = message;
  try {
    return { json: Reflect.apply(engine[search], engine, given) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}
