// The service worker: keeps one build of the site, so that a reload works without a network.

declare const self: ServiceWorkerGlobalScope;
/** A checksum of the site. A new one makes the browser install this worker again. */
declare const BUILD: string;

const PREFIX = `inarow ${self.registration.scope} `;
const SHELL = ["./", "index.html", "style.css", "icon.svg", "main.js", "worker.js", "engine.wasm"];

async function install(): Promise<void> {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(SHELL.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The book is kept from the first time that it is wanted. */
async function answer(request: Request): Promise<Response> {
  const cache = await caches.open(PREFIX + BUILD);
  const kept = await cache.match(request, { ignoreSearch: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && request.url.endsWith(".book")) void cache.put(request, response.clone());
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

export {};
