// The worker's entry in a browser.

import { serve } from "../serve.js";

addEventListener("message", ({ data }) => {
  const reply = serve(data);
  if (reply) postMessage(reply);
});
