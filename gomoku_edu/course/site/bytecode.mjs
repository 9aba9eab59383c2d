// node bytecode.mjs PYTHON_FOLDER WHEELS_FOLDER: start the site's own Python, to run bytecode.py.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [python, wheels] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(python, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ indexURL: python, env: { PYTHONHASHSEED: "0" } });
for (const name of readdirSync(wheels)) {
  const bytes = new Uint8Array(readFileSync(join(wheels, name)));
  pyodide.unpackArchive(bytes, "zip", { extractDir: pyodide._api.sitePackages });
}
pyodide.mountNodeFS("/python", python);
pyodide.mountNodeFS("/wheels", wheels);
try {
  pyodide.pyimport("gomoku_edu.course.site.bytecode").compile_site("/python", "/wheels");
} catch (error) {
  console.error(error.message); // Node would quote Pyodide's one line of a megabyte
  process.exitCode = 1;
}
