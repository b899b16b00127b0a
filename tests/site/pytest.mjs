// Runs pytest in Pyodide, on the gpusolve and the NumPy of a site.
// Arguments: Pyodide's package, the site's folder of bundles, the checkout, a folder of tools, and pytest's own.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodide, site, checkout, tools, ...options] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const { install, unpack } = await import(`data:text/javascript,${encodeURIComponent(readFileSync(`${site}/python.js`))}`);
const python = await loadPyodide({ env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", GPUSOLVE_STRICT: "1" } });
install(python, await unpack(["libraries", "solver"].map((name) => new Blob([readFileSync(`${site}/${name}.bin`)]))));
python.mountNodeFS("/checkout", checkout);
python.mountNodeFS("/tools", tools);
python.FS.chdir("/checkout");
python.runPython("sys.path.append('/tools'); sys.dont_write_bytecode = True");
process.exit(Number(python.pyimport("pytest").main(python.toPy(options))));
