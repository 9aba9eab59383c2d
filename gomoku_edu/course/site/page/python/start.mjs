// A notebook's worker loads this in place of pyodide.mjs. Its other ends are course/kernels.js in
// the page, and running/browser_notebook.py in Python.
import { unzipSync } from "../course/fflate.js";
import { install, sendSignals } from "./common.mjs";
import * as real from "./pyodide.mjs";
import { instance as loadGraphviz } from "./viz.js";

const SIGINT = 2;
const SIGTERM = 15;
const PATIENCE = 1000; // milliseconds for interrupted code to stop by itself
const HERE = new URL(".", import.meta.url).href;

const page = new BroadcastChannel(self.name); // kernels.js gives each worker a name

/** The bytes at an address, or nothing. Python cannot wait for `fetch`. @param {string} address */
function fetchNow(address) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  try {
    request.open("GET", address, false);
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}

/**
 * A busy worker hears no message, and a static host gives it no shared memory. But it can see
 * that the page has revoked the address of a blob, and that is how the page raises a flag.
 */
class Flag {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.lower();
  }

  lower() {
    this.address = URL.createObjectURL(new Blob(["."]));
    page.postMessage({ flag: this.name, address: this.address });
  }

  /** Has it been raised since the last time? */
  take() {
    if (fetchNow(this.address)) return false;
    this.lower();
    return true;
  }
}

const interrupt = new Flag("interrupt");
const click = new Flag("click");
let ticks = 0;
let interruptedAt = Infinity;

// A message gets through only once Python has stopped, and then the interrupt is over.
page.onmessage = () => {
  interrupt.take();
  interruptedAt = Infinity;
  page.postMessage({ stopped: true });
};

/** @param {number} now */
function interruptSignal(now) {
  const ignored = now - interruptedAt > PATIENCE;
  if (!ignored && (++ticks % 4 || !interrupt.take())) return 0;
  interruptedAt = now;
  return ignored ? SIGTERM : SIGINT;
}

/** With no service worker, the kernel mounts no drive. @param {any} files Pyodide's file system */
const keepsFiles = (files) => files.analyzePath("/drive").exists;

/** Hand the page whatever Python saves only to its memory. @param {any} files */
function tellOfLostFiles(files) {
  const { close, rename } = files;
  const home = `${files.cwd()}/`;
  const tell = (/** @type {string} */ path) => {
    if (!path.startsWith(home) || /\/\.|\.pyc/.test(path) || keepsFiles(files)) return;
    page.postMessage({ unsaved: { name: path.slice(home.length), bytes: files.readFile(path) } });
  };
  files.close = (/** @type {any} */ stream) => {
    close(stream);
    if (stream.isWrite && files.analyzePath(stream.path).exists) tell(stream.path);
  };
  files.rename = (/** @type {string} */ from, /** @type {string} */ to) => {
    rename(from, to);
    const { path, node } = files.lookupPath(to);
    if (files.isFile(node.mode)) tell(path);
  };
}

/** @param {{packages: string[]}} options */
export async function loadPyodide(options) {
  try {
    return await start(options);
  } catch (error) {
    page.postMessage({ failed: String(error) });
    throw error;
  }
}

/** @param {{packages: string[]}} options */
async function start(options) {
  const say = (/** @type {string} */ stage, /** @type {number} */ done) =>
    page.postMessage({ stage, done });
  say("Downloading Python", 0.3);
  const graphviz = loadGraphviz();
  // Always the newest list, as a rebuilt site has other wheels.
  const lock = await (await fetch(`${HERE}pyodide-lock.json`, { cache: "no-cache" })).json();
  const packages = Object.keys(lock.packages).filter((name) => !lock.packages[name].on_demand);
  const pyodide = await real.loadPyodide({
    ...options,
    packageBaseUrl: HERE,
    lockFileContents: lock,
    packages,
  });
  const missing = packages.find((name) => !(lock.packages[name].name in pyodide.loadedPackages));
  if (missing) throw new Error(`${missing} did not arrive`);
  say("Starting Python", 0.7);
  const viz = await graphviz;
  pyodide.pyimport("gomoku_edu.running.browser_notebook").prepare({
    dot: (/** @type {string} */ source) => viz.renderString(source, { format: "plain" }),
    memory: () => pyodide._module.HEAP8.length,
    wasClicked: () => click.take(),
    wasInterrupted() {
      if (interrupt.take()) interruptedAt = performance.now();
      return interruptedAt < Infinity;
    },
    keepsFiles: () => keepsFiles(pyodide.FS),
    hasWheel: (/** @type {string} */ name) => Boolean(lock.packages[name]?.on_demand),
    install(/** @type {string} */ name) {
      say(`Downloading ${name}`, 0.5);
      const wheel = fetchNow(HERE + lock.packages[name].file_name);
      if (wheel) install(pyodide, unzipSync(wheel));
      say("", 1);
      return Boolean(wheel);
    },
  });
  sendSignals(pyodide, interruptSignal);
  tellOfLostFiles(pyodide.FS);
  // The kernel is about to set a handler of its own, which only writes to a hidden log.
  Object.defineProperty(pyodide._api, "on_fatal", {
    set() {},
    get: () => (/** @type {unknown} */ error) => page.postMessage({ crashed: String(error) }),
  });
  say("", 1);
  return pyodide;
}
