// The student's work, which lives in this browser: saving it, downloading it, starting afresh.
import { zipSync } from "./fflate.js"; // now, while the page is surely online
import { nameOfCopy, stamp } from "./saving.js";

const EDITION = "gomoku_edu_edition"; // contents.py puts this in each notebook's metadata
// The name that an installed Jupyter knows. JupyterLite writes its own over it.
const KERNEL = { display_name: "Python 3", language: "python", name: "python3" };

export class Work {
  /**
   * @param {any} app JupyterLab
   * @param {Record<string, string>} editions of each notebook that the site holds
   */
  constructor(app, editions) {
    this.app = app;
    this.editions = editions;
    this.contents = app.serviceManager.contents;
  }

  /** The open documents. */
  get open() {
    return [...this.app.shell.widgets("main")].filter((widget) => widget.context);
  }

  /** The document in front, if there is one. */
  get current() {
    const widget = this.app.shell.currentWidget;
    return widget?.context ? widget.context : null;
  }

  /** Did the document in front come with the site? */
  get isLesson() {
    return Object.hasOwn(this.editions, this.current?.path ?? "");
  }

  /** Is it a saved copy of a lesson that the site has since changed? */
  get isOutdated() {
    const edition = this.isLesson && this.current.model.getMetadata?.(EDITION);
    return Boolean(edition) && edition !== this.editions[this.current.path];
  }

  /** Save what has changed here, and take in what has changed in another tab. */
  async save() {
    const contexts = new Set(this.open.map((widget) => widget.context));
    await Promise.all([...contexts].map((each) => (each.model.dirty ? each.save() : each.catchUp?.())));
  }

  async downloadCurrent() {
    const { path } = this.current;
    await this.save();
    download(path.split("/").pop(), await this.bytes(path));
  }

  async downloadAll() {
    await this.save();
    const files = {};
    for (const path of await this.paths("")) {
      try {
        files[path] = await this.bytes(path);
      } catch (error) {
        if (error.response?.status !== 404) throw error; // offline, one that was never changed
      }
    }
    download(`gomoku-work ${stamp()}.zip`, zipSync(files));
  }

  /** Put the site's own edition in place of the lesson in front. Returns the copy's name. */
  async reset() {
    const context = this.current;
    const address = `../files/${context.path.split("/").map(encodeURIComponent).join("/")}`;
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the site did not send ${context.path}`);
    const fresh = await response.json();
    const copy = nameOfCopy(context.path, "my copy");
    const notebook = { type: "notebook", format: "json" };
    await this.save();
    await this.contents.save(copy, { ...notebook, content: context.model.toJSON() });
    await this.contents.save(context.path, { ...notebook, content: fresh });
    await context.revert();
    await context.sessionContext.restartKernel(); // or the old answers would still be defined
    return copy;
  }

  /** @param {string} folder @returns {Promise<string[]>} */
  async paths(folder) {
    const { content } = await this.contents.get(folder, { content: true });
    const inside = content.map((/** @type {any} */ each) =>
      each.type === "directory" ? this.paths(each.path) : [each.path],
    );
    return (await Promise.all(inside)).flat();
  }

  /** @param {string} path */
  async bytes(path) {
    const { content, format, type } = await this.contents.get(path, { content: true });
    if (format === "base64") return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
    if (type === "notebook" && content.metadata) content.metadata.kernelspec = KERNEL;
    return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
  }
}

/**
 * JupyterLite asks the host for its edition of a file even when the student has their own, and
 * fails if it is offline. With a refusal in place of that failure, it goes on to the student's.
 */
export function openFilesOffline() {
  const { fetch } = window;
  const files = new URL("../files/", location.href).href;
  const refusal = () => new Response("", { status: 503 });
  window.fetch = (address, options) =>
    String(address).startsWith(files) ? fetch(address, options).catch(refusal) : fetch(address, options);
}

/** @param {string} name @param {Uint8Array} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
