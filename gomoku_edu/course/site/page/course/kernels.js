// The page's end of the link to each kernel's worker: progress, Interrupt, Stop and crashes.
// The other end is python/start.mjs.

const STUCK = 8000; // milliseconds after Interrupt, when a restart is offered

/**
 * @typedef {object} News What a worker says. One of the fields is set.
 * @property {string} [stage] what it is doing to start, or "" once it has
 * @property {number} [done] how much of that is done, from 0 to 1
 * @property {string} [failed] why it could not start
 * @property {string} [crashed] why it died
 * @property {{name: string, bytes: Uint8Array}} [unsaved] a file that it wrote only to memory
 * @property {boolean} [stuck] an interrupt has had no effect
 * @property {boolean} [stopped] an interrupt has had its effect
 * @property {boolean} [closed] it was shut down or restarted
 */

/** @type {Set<Link>} */
const links = new Set();

class Link {
  /** @param {(news: News, link: Link) => void} tell */
  constructor(tell) {
    this.name = `gomoku-kernel-${Math.random()}`;
    this.kernelId = "";
    /** @type {Record<string, string>} */
    this.flags = {};
    this.timer = 0;
    this.dead = false;
    this.unheard = 0; // clicks whose messages may still be waiting
    /** @type {any} */
    this.kernel = null;
    this.tell = tell;
    this.channel = new BroadcastChannel(this.name);
    this.channel.onmessage = ({ data }) => {
      if (data.stopped) clearTimeout(this.timer);
      if (data.flag) this.flags[data.flag] = data.address;
      else if (!this.dead) tell(data, this);
      if (data.flag === "click" && this.unheard) this.raise("click");
      if (data.crashed) this.kernel?.statusChanged.emit("dead"); // so that its panels say so
      this.dead ||= Boolean(data.crashed || data.failed);
    };
    links.add(this);
  }

  /** @param {string} flag */
  raise(flag) {
    URL.revokeObjectURL(this.flags[flag] ?? "");
  }

  /** Keep the flag up until the kernel has heard all that the click sent, however long it takes. */
  async click() {
    this.unheard++;
    this.raise("click");
    await new Promise((resolve) => setTimeout(resolve, 50)); // the widget's message goes first
    // JupyterLite may drop this request too, so the wait has an end.
    const limit = new Promise((resolve) => setTimeout(resolve, 30_000));
    await Promise.race([this.kernel?.requestKernelInfo().catch(() => {}), limit]);
    this.unheard--;
  }

  interrupt() {
    this.raise("interrupt");
    this.channel.postMessage("interrupt");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.tell({ stuck: true }, this), STUCK);
  }

  close() {
    clearTimeout(this.timer);
    this.channel.close();
    links.delete(this);
    this.tell({ closed: true }, this);
  }
}

/**
 * Link up with every kernel that starts from now on.
 * @param {(news: News, link: Link) => void} tell
 */
export function watchKernels(tell) {
  window.Worker = class extends Worker {
    /** @param {string | URL} url @param {WorkerOptions} [options] */
    constructor(url, options) {
      const link = /(comlink|coincident)\.worker/.test(String(url)) ? new Link(tell) : null;
      super(url, link ? { ...options, name: link.name } : options);
      this.link = link;
    }

    /** @param {any} message @param {any} [more] */
    postMessage(message, more) {
      if (this.link && !this.link.kernelId) {
        this.link.kernelId = /"kernelId":"(.+?)"/.exec(JSON.stringify(message))?.[1] ?? "";
      }
      super.postMessage(message, more);
    }

    terminate() {
      this.link?.close();
      super.terminate();
    }
  };
  // A widget's message waits for as long as an AI thinks, so the AI is asked to give way.
  for (const kind of ["click", "change"]) {
    const giveWay = (/** @type {any} */ event) => {
      if (!event.target.closest?.(".ge :is(button, input, .noUi-base), .ge select")) return;
      if (kind === "click" && event.target.closest("select")) return;
      for (const link of links) link.click();
    };
    document.addEventListener(kind, giveWay, true);
  }
}

/** Keep the header of an `input()` for as long as it waits. @param {any} kernel @param {any} event */
function noteQuestion(kernel, { msg }) {
  if (msg.channel === "stdin") kernel.question = msg.header.msg_type === "input_request" && msg.header;
}

/**
 * Make every connection behave as one to an installed Python does.
 * @param {any} kernel any one of them
 */
export function mendConnections(kernel) {
  const shared = Object.getPrototypeOf(kernel);
  if (shared.mended) return;
  shared.mended = true;
  const { interrupt, requestExecute } = shared;

  // JupyterLite's own Interrupt only cancels the cells that are waiting.
  shared.interrupt = function () {
    for (const link of links) if (link.kernelId === this.id) link.interrupt();
    // Python hears nothing until its `input()` is answered. It then sees the flag.
    const boxes = window.jupyterapp.shell.currentWidget?.node.querySelectorAll(".jp-Stdin-input") ?? [];
    const box = this.question && [...boxes].pop(); // one that was just answered lingers
    if (box) box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" })); // which also removes it
    else if (this.question) this.sendInputReply({ status: "ok", value: "" }, this.question);
    return interrupt.call(this);
  };

  // After an error it drops the cells that are waiting, which would show [*] for good.
  shared.requestExecute = function (/** @type {unknown[]} */ ...request) {
    for (const link of links) if (link.kernelId === this.id) link.kernel = this;
    this.anyMessage.connect(noteQuestion);
    const future = requestExecute.apply(this, request);
    const waiting = (this.waiting ??= new Set()).add(future);
    const settle = async (/** @type {any} */ reply) => {
      if (!waiting.delete(future) || reply.content?.status !== "error") return;
      const behind = [...waiting];
      await this.requestKernelInfo(); // by its answer, all that was not dropped has run
      for (const each of behind) if (waiting.delete(each)) each.dispose();
    };
    future.done.then(settle, settle).catch(() => {});
    return future;
  };
}
