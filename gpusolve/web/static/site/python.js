// Puts gpusolve into a Pyodide. The worker does this, and so do the tests under Node.

/** The files of some bundles, by path. gpusolve/web/site/bundle.py writes them. */
export async function unpack(blobs) {
  const files = new Map();
  for (const blob of blobs) {
    const plain = new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")));
    const bytes = new Uint8Array(await plain.arrayBuffer());
    let at = bytes.indexOf(10) + 1;
    for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
      files.set(path, bytes.subarray(at, at + size));
      at += size;
    }
  }
  return files;
}

// Garbage collection would take much of the time of the imports.
const PREPARE = `
import builtins, gc, sys, time, warnings
sys.path.insert(0, "/site")
gc.disable()
import _integers
builtins._integers = _integers
warnings.filterwarnings("error", "overflow encountered in scalar (add|subtract)")
time.thread_time = time.monotonic
import gpusolve.web.site.job, gpusolve.solver
gc.freeze()
gc.enable()
`;

export function install(python, files) {
  for (const [path, bytes] of files) {
    if (!path.startsWith("/")) continue;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes, { canOwn: true });
  }
  python.runPython(PREPARE);
}
