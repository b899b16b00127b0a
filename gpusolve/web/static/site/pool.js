// What stands for the server in the static site: a few workers, which answer as it would.

import { $ } from "../common/dom.js";

const MOST_WORKERS = 3;
const MEMORY = (navigator.deviceMemory >= 8 ? 1024 : 384) * 2 ** 20; // that a search plans for
const LARGE_HEAP = 512 * 2 ** 20; // a worker never gives memory back, so one that has more is replaced
const PATIENCE = 400; // ms that a job waits for a busy worker before another is started
const SPARE_AFTER = 3000; // ms of work after which another worker is made ready
const GRACE = 2000; // ms after which a worker that does not stop is ended

const workers = new Set(); // { thread, ready, job }
const queue = [];
let bundles = null; // a promise of their blobs
let sizes = null;

function showLoading(text, fraction) {
  $("loading").hidden = !text;
  $("loading-text").textContent = text;
  if (fraction === undefined) $("loading-bar").removeAttribute("value");
  else $("loading-bar").value = fraction;
}

async function download() {
  const whole = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  const one = async ([name, size]) => {
    const reader = (await fetch(`site/${name}`)).body.getReader();
    const chunks = [];
    for (let { value } = await reader.read(); value; { value } = await reader.read()) {
      chunks.push(value);
      arrived += value.length;
      if (bundles) showLoading("Loading the solver…", arrived / whole);
    }
    const blob = new Blob(chunks);
    if (blob.size !== size) throw new Error(`${name} is not whole`);
    return blob;
  };
  showLoading("Loading the solver…", 0);
  const blobs = await Promise.all(Object.entries(sizes).map(one));
  showLoading("Starting the solver…");
  return blobs;
}

function retire(worker, last) {
  worker.thread.terminate();
  workers.delete(worker);
  worker.job?.finish(last);
  if (!workers.size) addWorker();
  dispatch();
}

/** A worker could not start. Jobs wait for another if there is one, and the next job tries again. */
function giveUp(worker, message) {
  worker.thread.terminate();
  workers.delete(worker);
  if (workers.size) return;
  showLoading("");
  for (const job of queue.splice(0)) job.finish({ event: "error", message });
}

function breakDown(worker, cause) {
  const remedy =
    "Your puzzle is safe. For more, download it and use the Python package gpusolve on a computer.";
  const message = `The solver stopped, perhaps for lack of memory (${cause}). ${remedy}`;
  if (worker.ready) retire(worker, { event: "error", message });
  else giveUp(worker, `The solver could not start (${cause}). Close other tabs, or try a newer browser.`);
}

function hear(worker, { line, ready, heap, broken }) {
  if (line) worker.job.write(line);
  else if (!ready) breakDown(worker, broken);
  else if (heap > LARGE_HEAP) retire(worker);
  else {
    worker.job?.finish();
    Object.assign(worker, { ready, job: null });
    showLoading("");
    dispatch();
    // This copies the site from the browser's cache, so it waits for a pause. Without it the site works online.
    if (!worker.job) navigator.serviceWorker?.register("../sw.js").catch(() => {});
  }
}

async function addWorker() {
  if (workers.size >= MOST_WORKERS || [...workers].some(({ job }) => !job)) return;
  const worker = { thread: new Worker("site/worker.js", { type: "module" }), ready: false, job: null };
  const lost = "The solver could not be loaded. Check the connection, or reload the page.";
  workers.add(worker);
  worker.thread.onmessage = ({ data }) => workers.has(worker) && hear(worker, data);
  worker.thread.onerror = ({ message }) => (worker.ready ? breakDown(worker, message) : giveUp(worker, lost));
  try {
    bundles ??= download();
    worker.thread.postMessage({ bundles: await bundles });
  } catch {
    bundles = null;
    giveUp(worker, lost);
  }
}

function dispatch() {
  for (const worker of workers) if (worker.ready && !worker.job) queue.shift()?.begin(worker);
}

class Job {
  ticket = URL.createObjectURL(new Blob(["wanted"])); // see worker.js
  timers = [];
  open = true; // whether anyone reads its events
  stream = new ReadableStream({
    start: (controller) => Object.assign(this, { controller }),
    cancel: () => this.cancel(),
  });

  /** `respond` is given the response once a worker has begun, since the page starts its clock then. */
  constructor(request, respond) {
    const response = new Response(this.stream);
    Object.assign(this, { request, respond: () => respond(response) });
    queue.push(this);
    const wait = () => {
      if (![...workers].some(({ job }) => job && !job.open)) addWorker();
      this.after(PATIENCE, wait);
    };
    if (!workers.size) addWorker();
    this.after(PATIENCE, wait);
    dispatch();
  }

  after(delay, action) {
    this.timers.push(setTimeout(action, delay));
  }

  clearTimers() {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }

  begin(worker) {
    const { seconds } = this.request;
    [this.worker, worker.job] = [worker, this];
    this.clearTimers();
    this.after(SPARE_AFTER, addWorker);
    this.after(1000 * seconds + 2 * GRACE, () => retire(worker, { event: "timeout", seconds }));
    worker.thread.postMessage({ ...this.request, memory: MEMORY, ticket: this.ticket });
    this.respond();
  }

  write(line) {
    if (this.open) this.controller.enqueue(new TextEncoder().encode(`${line}\n`));
  }

  finish(last) {
    if (last) this.write(JSON.stringify(last));
    if (this.open) this.controller.close();
    this.respond();
    this.worker = null;
    this.cancel();
  }

  cancel() {
    this.open = false;
    this.clearTimers();
    URL.revokeObjectURL(this.ticket);
    if (queue.includes(this)) queue.splice(queue.indexOf(this), 1);
    if (this.worker) this.after(GRACE, () => retire(this.worker));
  }
}

/** Start to load the solver. Returns a function that sends it a request, as `fetch` would to the server. */
export function connect(site) {
  sizes = site.bundles;
  addWorker();
  return (task, body, seconds, signal) => {
    const prepared = site.prepared[`${task} ${body}`];
    if (prepared) return fetch(prepared, { signal });
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const job = new Job({ task, body, seconds }, resolve);
      signal?.addEventListener("abort", () => {
        if (job.open) job.controller.error(signal.reason);
        job.cancel();
        reject(signal.reason);
      });
    });
  };
}
