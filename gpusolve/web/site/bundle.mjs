// Runs a function of bundle.py. Arguments: Pyodide's folder, the function, the folder to read, the file to write.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodide, name, folder, target] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS("/source", folder);
python.runPython(readFileSync(new URL("bundle.py", import.meta.url), "utf8"));
python.runPython(`${name}(Path("/source"), Path("/bundle"))`);
writeFileSync(target, python.FS.readFile("/bundle"));
