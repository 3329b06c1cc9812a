// Puts the page's parts together: the table changes, the thinker follows it, and the screen shows both.

import { connectGame, press } from "./controls/game";
import { connectOpening } from "./controls/open";
import { connectSharing } from "./controls/share";
import { attempt, fail } from "./controls/wiring";
import { Table } from "./state/table";
import { Thinker } from "./state/thinker";
import { Board } from "./view/board";
import { show } from "./view/screen";

const board = new Board((cell) => attempt(() => press(table, cell)));
const table: Table = new Table(() => thinker.follow());
const thinker: Thinker = new Thinker(table, () => show({ table, thinker, board }), fail);

connectGame({ table, thinker, board });
connectOpening({ table, thinker, board });
connectSharing({ table, thinker, board });

const followLink = (): Promise<void> => attempt(() => table.followAddress(), "That link was not opened");
addEventListener("popstate", followLink);
await followLink();

// Where there is no service worker, the page still works offline until it is closed.
navigator.serviceWorker?.register("offline.js").catch(() => undefined);
// A book that was asked for before the service worker took over is asked for again, so that it keeps a copy.
navigator.serviceWorker?.addEventListener("controllerchange", async () => {
  await thinker.prepare();
  const names = performance.getEntriesByType("resource").map((entry) => entry.name);
  for (const name of new Set(names)) if (/\.(book|bin)$/.test(name)) fetch(name).catch(() => undefined);
});
