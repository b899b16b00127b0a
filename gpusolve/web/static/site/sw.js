// The service worker, which keeps one whole version of the site for use offline. `gpusolve site` fills in
// RELEASE and puts it beside index.html. A newer one takes over once no tab shows the older version.

const RELEASE = {};
const PATIENCE = 3000; // ms that a visit waits for the network, before it takes the version that is kept

const home = self.registration.scope;
const prefix = `gpusolve ${home} `; // another copy of the site may share the origin
const name = prefix + RELEASE.version;

async function keep() {
  const page = await fetch(home, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.version)) throw new Error("The site is being replaced.");
  const cache = await caches.open(name);
  await cache.addAll(RELEASE.files);
  await cache.put(home, page);
}

async function takeOver() {
  for (const other of await caches.keys())
    if (other.startsWith(prefix) && other !== name) await caches.delete(other);
  await self.clients.claim();
}

const kept = (url) => caches.match(url, { cacheName: name, ignoreVary: true });

async function visit() {
  const fresh = fetch(home, { cache: "no-cache" });
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const page = await Promise.race([fresh, slow]).catch(() => null);
  return page?.ok ? page : ((await kept(home)) ?? fresh);
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { url } = event.request;
  const address = url.replace(/[?#].*/, "");
  if ([home, `${home}index.html`].includes(address)) event.respondWith(visit());
  else if (url.startsWith(home + RELEASE.version))
    event.respondWith(kept(url).then((found) => found ?? fetch(event.request)));
});
