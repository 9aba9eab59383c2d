// Python, as the page sees it. Each job gets a new one, so no program meets what another left.
import { sandboxedWorker } from "./sandbox.js";

const PARTS = {
  script: "worker.js",
  common: "../python/common.mjs",
  fflate: "../course/fflate.js",
  loader: "../python/pyodide.mjs",
  runtime: "../python/pyodide.asm.mjs",
  wasm: "../python/pyodide.asm.wasm",
  standard: "../python/check-standard.bin",
  packages: "../python/check-packages.bin",
  lock: "../python/pyodide-lock.json",
};
const ON_DEMAND = ["numpy", "chardet"];

/** @param {string} address */
async function download(address) {
  try {
    const response = await fetch(address, { cache: "no-cache" }); // the site may have been rebuilt
    if (response.ok) return await response.blob();
  } catch {} // being offline is told as a missing file is
  throw new Error("A part of Python could not be downloaded. Go online, and try again.");
}

/** One Python. `ask` sends it a message, and waits for its answer. */
class Process {
  /** @param {string} script @param {Record<string, Blob>} parts */
  constructor(script, parts) {
    Object.assign(this, sandboxedWorker(script));
    this.ready = this.ask({ parts, onDemand: ON_DEMAND });
  }

  /** @param {object} message @param {(text: string) => void} [show] @returns {Promise<any>} */
  ask(message, show) {
    this.port.postMessage(message);
    return new Promise((resolve, reject) => {
      this.port.onmessage = ({ data }) => {
        if (data.progress !== undefined) show?.(String(data.progress));
        else if (data.failed) reject(new Error(String(data.failed)));
        else resolve(data);
      };
    });
  }

  end() {
    this.port.close();
    this.frame.remove();
  }
}

export class Python {
  /** @type {Record<string, Blob>} */
  #parts = {};
  /** @type {Record<string, Blob>} */
  #wheels = {};
  /** @type {Promise<Process> | undefined} */
  #next;

  /** Start the Python for the next job, unless it is started. */
  prepare() {
    return (this.#next ??= this.#start().catch((error) => {
      this.#next = undefined;
      throw error;
    }));
  }

  async #start() {
    const fetchPart = async ([name, address]) => (this.#parts[name] ??= await download(address));
    await Promise.all(Object.entries(PARTS).map(fetchPart));
    const process = new Process(await this.#parts.script.text(), this.#parts);
    await process.ready;
    return process;
  }

  /**
   * Do a job of check_page.py's. What it answers is not to be trusted.
   * @param {object} job @param {(text: string) => void} show @param {AbortSignal} stop
   */
  async run(job, show, stop) {
    const stopped = new Promise((_, reject) => (stop.onabort = () => reject(stop.reason)));
    const unlessStopped = (/** @type {Promise<any>} */ work) => Promise.race([work, stopped]);
    const process = await unlessStopped(this.prepare());
    this.#next = undefined;
    let reply;
    try {
      reply = await unlessStopped(process.ask({ job: JSON.stringify(job), wheels: this.#wheels }, show));
    } finally {
      process.end();
      this.prepare().catch(() => {}); // the next job tries again, and tells
    }
    const name = ON_DEMAND.find((each) => each === reply.needs && !this.#wheels[each]);
    if (!name) return JSON.parse(reply.answer);
    // A worker with no network cannot fetch what it imports, so the job begins again with it.
    show(`Downloading ${name}…`);
    const { packages } = JSON.parse(await this.#parts.lock.text());
    this.#wheels[name] = await unlessStopped(download(`../python/${packages[name].file_name}`));
    return this.run(job, show, stop);
  }
}
