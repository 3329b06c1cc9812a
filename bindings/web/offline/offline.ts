// The service worker: keeps one build of the site, so that a reload works without a network. The server is always
// asked first, so that whatever is served at this address later is what the user sees.

declare const self: ServiceWorkerGlobalScope;
/** A checksum of the site. A new one makes the browser install this worker again. */
declare const BUILD: string;

/** Every build's script holds this text, which is how it is told from another site's. */
const SIGNATURE = "the service worker of inarow";
const PREFIX = `inarow ${self.registration.scope} `;
const SHELL = ["./", "index.html", "style.css", "icon.svg", "main.js", "engine.wasm"];
/** These are kept from the first time that they are wanted. */
const EXTRAS = /\/([\w-]+\.(book|bin)|charset\.wasm)$/;
/** A server that takes longer than this to begin its answer is as good as none. */
const PATIENCE_MILLIS = 3000;

async function install(): Promise<void> {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(SHELL.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function deleteCaches(except?: string): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== except);
  await Promise.all(names.map((name) => caches.delete(name)));
}

async function activate(): Promise<void> {
  await deleteCaches(PREFIX + BUILD);
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const kept = await caches.match(request, { cacheName: PREFIX + BUILD, ignoreSearch: true });
  if (EXTRAS.test(request.url)) return extra(request, kept);
  if (!kept) return fetch(request);
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MILLIS, kept));
  return Promise.race([fetch(request).catch(() => kept), late]);
}

/** The page asks for a `reload` when the last copy was damaged or never came. */
async function extra(request: Request, kept: Response | undefined): Promise<Response> {
  if (kept && request.cache !== "reload") return kept;
  const response = await fetch(request);
  if (response.ok && (await caches.has(PREFIX + BUILD))) {
    const cache = await caches.open(PREFIX + BUILD);
    cache.put(request, response.clone()).catch(() => undefined);
  }
  return response;
}

/** A browser keeps a service worker whose script has gone, so this one has to notice that for itself. */
async function giveWayIfReplaced(): Promise<void> {
  const response = await fetch(self.location.href, { cache: "no-cache" }).catch(() => undefined);
  const isDown = !response || response.status >= 500;
  if (isDown || (response.ok && (await response.text()).includes(SIGNATURE))) return;
  await self.registration.unregister();
  await deleteCaches();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.waitUntil(giveWayIfReplaced());
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

export {};
