// Runs jobs one at a time. Its first message holds the bundles, and each later one a job.
// It posts { line } for an event, { ready } when it is free, and { broken } if it cannot go on.

import { install, unpack } from "./python.js";

const LOOK = 40; // ms between two looks at whether the job is still wanted

let python = null;
let work = null;

async function start(bundles) {
  const parts = ["pyodide.js", "pyodide.asm.js"].map((name) => import(`./${name}`));
  const [files, { loadPyodide }, runtime] = await Promise.all([unpack(bundles), ...parts]);
  // Pyodide fetches its own files, which are in the bundle.
  self.fetch = async (url) =>
    new Response(files.get(String(url).split("/").at(-1)), {
      headers: { "content-type": "application/wasm" },
    });
  const indexURL = new URL(".", import.meta.url).href;
  python = await loadPyodide({ indexURL, createPyodideModule: runtime.default });
  install(python, files);
  work = python.pyimport("gpusolve.web.site.job").work;
}

/**
 * No message reaches a worker while it computes, and shared memory needs headers that many hosts cannot send.
 * So a job has a ticket, the URL of a blob, which the page revokes to cancel it.
 */
function watch(ticket) {
  let next = performance.now() + LOOK;
  return () => {
    if (performance.now() < next) return true;
    const request = new XMLHttpRequest();
    try {
      request.open("GET", ticket, false);
      request.send();
    } catch {
      return false;
    }
    next = performance.now() + LOOK;
    return request.status === 200;
  };
}

self.onmessage = async ({ data: { bundles, task, body, seconds, memory, ticket } }) => {
  const post = (line) => postMessage({ line });
  try {
    if (bundles) await start(bundles);
    else post(work(task, body, seconds, memory, post, watch(ticket)));
    postMessage({ ready: true, heap: python._module.HEAP8.length });
  } catch (error) {
    console.error(error);
    postMessage({ broken: String(error.message).trim().split("\n").at(-1) });
  }
};
