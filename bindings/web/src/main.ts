// Starts the page. The engine loads while `app` is imported, and so that is where a failure shows.

import { say } from "./view/dom";

import("./app").catch((error: Error) => say("problem", `The engine did not load: ${error.message}`));
