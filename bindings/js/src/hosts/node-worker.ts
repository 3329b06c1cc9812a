// The worker's entry in Node.js.

import { parentPort } from "node:worker_threads";
import { serve } from "../serve.js";

parentPort!.on("message", (message) => {
  const reply = serve(message);
  if (reply) parentPort!.postMessage(reply);
});
