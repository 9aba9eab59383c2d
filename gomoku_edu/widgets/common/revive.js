// One click runs a notebook from its top, down to the last panel that is still or has stopped.
// Cells go one at a time: Run All would wipe every picture at once, and give up at any error.
// JupyterLab lets an output name its commands and nothing more, so results are read off the page.

const STDERR = '[data-mime-type="application/vnd.jupyter.stderr"]';
const ERROR = `${STDERR}:has(.ansi-red-fg)`; // a warning has no colours
const NOT_RUN = { text: "Python did not run this cell.", label: "Try again" };
const RAISED = { text: "This cell raised an error. Mend it, or go on without it.", label: "Go on" };
const PATIENCE = 10_000; // milliseconds: after a restart from elsewhere, "starting" shows until a cell is run
const NOTICE_STYLE = `position: absolute; z-index: 100; bottom: 16px; left: 50%; translate: -50%;
  width: max-content; max-width: 85%; padding: 10px 16px; border-radius: 6px;
  font: 15px/1.5 system-ui, sans-serif; box-shadow: var(--jp-elevation-z6);
  color: var(--jp-ui-inverse-font-color0); background: var(--jp-inverse-layout-color1)`;

/** @param {any} cell */
const indexOf = (cell) => Number(cell?.dataset.windowedListIndex);
/** @param {Element} cell */
const isLive = (cell) => cell.querySelector(".ge-live") && !cell.querySelector(".ge-dead");
/** @param {Element} cell */
const hasStopped = (cell) => cell.querySelector(".ge-still, .ge-dead") && !isLive(cell);

class Revival {
  /** @param {Element} notebook */
  constructor(notebook) {
    this.notebook = notebook;
    this.notice = Object.assign(document.createElement("div"), { className: "ge-reviving", role: "status" });
    this.notice.style.cssText = NOTICE_STYLE;
    this.going = new AbortController();
    notebook.append(this.notice);
    for (const kind of ["mousedown", "keydown"]) {
      window.addEventListener(kind, (event) => takesOver(event) && this.end(), { capture: true, signal: this.going.signal });
    }
  }

  end() {
    this.going.abort();
    this.notice.remove();
    this.fade(false);
  }

  /** The page scrolls past every output, and a room must not read the answers. @param {boolean} isFaded */
  fade(isFaded) {
    this.find(".jp-Notebook").style.opacity = isFaded ? "0.04" : "";
  }

  /** @param {string} selector @returns {any} */
  find(selector) {
    return this.notebook.querySelector(selector);
  }

  /** It throws once the user has taken over. @param {() => unknown} isDone */
  async until(isDone) {
    do {
      await new Promise((resolve) => setTimeout(resolve, 20));
      this.going.signal.throwIfAborted();
      this.fade(!this.find(".ge-reviving button, .jp-Stdin")); // unless something is asked
    } while (!isDone());
  }

  /** Start these commands. Each waits for the end of the one before. @param {string[]} names */
  command(...names) {
    const link = document.createElement("button");
    link.dataset.commandlinkerCommand = "apputils:run-all-enabled";
    link.dataset.commandlinkerArgs = JSON.stringify({ commands: names.map((name) => `notebook:${name}`), args: { activate: false } });
    // Commands belong in a trusted output. Running a cell may have just cleared the only one.
    const output = (this.output = this.find(".jp-OutputArea-output.jp-mod-trusted") ?? this.output);
    const wasCleared = output && !output.closest(".jp-Cell");
    if (wasCleared) this.notice.append(output);
    (output?.isConnected ? output : this.find(".jp-Notebook")).append(link);
    link.click();
    link.remove();
    if (wasCleared) output.remove();
  }

  /** Make this the active cell. Unlike the arrow keys, these commands skip no folded cell. @param {number} index */
  async select(index) {
    const active = () => this.find(".jp-Cell.jp-mod-active");
    await this.until(active);
    const distance = index - indexOf(active());
    const step = `extend-marked-cells-${distance > 0 ? "below" : "above"}`;
    this.command(...Array(Math.abs(distance)).fill(step), "deselect-all");
    await this.until(() => indexOf(active()) === index);
    active().classList.remove("jp-mod-multiSelected"); // JupyterLab leaves it tinted
    return active();
  }

  /** While a notebook has no Python yet, running a cell would only wipe its output. */
  async waitForPython() {
    const limit = Date.now() + PATIENCE;
    await this.until(() => {
      const status = this.find(".jp-Notebook-ExecutionIndicator")?.dataset.status;
      return status === "starting" ? Date.now() > limit : !/initializing|restarting|terminating/.test(status);
    });
  }

  /** Run the active cell. Say what went wrong, unless it had gone wrong before. @param {Element} cell */
  async run(cell) {
    const [hadFailed, pictures] = [cell.querySelector(ERROR), cell.querySelectorAll(".ge-still img")];
    await this.waitForPython();
    // The cell stays selected, beside a neighbour, for as long as it runs. So its end can be seen.
    this.command("run-cell", "deselect-all");
    this.command(`extend-marked-cells-${indexOf(cell) ? "above" : "below"}`);
    const prompt = () => cell.querySelector(".jp-InputPrompt")?.textContent;
    await this.until(() => !cell.matches(".jp-mod-selected:not(.jp-mod-active)") && prompt() !== "[*]:");
    await this.until(() => [...cell.querySelectorAll(STDERR)].every((each) => each.textContent)); // it is drawn late
    const error = cell.querySelector(ERROR);
    error?.append(...pictures);
    if (error && !hadFailed) return RAISED;
    const hasCode = cell.querySelector(".cm-content")?.textContent.trim();
    if (hasCode && prompt() === "[ ]:") return NOT_RUN;
  }

  /** @param {number} clicked the cell to come back to */
  async runAll(clicked) {
    const last = Math.max(clicked, ...[...this.notebook.querySelectorAll(".jp-Cell")].filter(hasStopped).map(indexOf));
    for (let index = 0; index <= last; index++) {
      if (this.find(`.jp-MarkdownCell[data-windowed-list-index="${index}"]`)) continue;
      this.notice.textContent = `Running the notebook: cell ${index + 1} of ${last + 1}. Click anywhere to stop.`;
      const cell = await this.select(index);
      if (isLive(cell) || !cell.matches(".jp-CodeCell")) continue; // a game may be going on
      const trouble = await this.run(cell);
      if (trouble) await this.ask(trouble, index);
      if (trouble === NOT_RUN) index--;
    }
    (await this.select(clicked)).querySelector(".jp-Cell-outputWrapper")?.scrollIntoView({ block: "nearest" });
    this.end();
  }

  /** Show the cell, and wait for leave to go on. @param {{text: string, label: string}} trouble @param {number} index */
  async ask({ text, label }, index) {
    (await this.select(index)).scrollIntoView({ block: "nearest" });
    const button = Object.assign(document.createElement("button"), { className: "jp-mod-styled jp-mod-accept" });
    button.append(label);
    button.onclick = () => button.remove();
    this.notice.replaceChildren(`${text} `, button);
    await this.until(() => !button.isConnected);
  }
}

/** Might this click or key select another cell or notebook? @param {any} event */
function takesOver({ target, key, detail }) {
  if (target.closest(".jp-Dialog, .ge-reviving button") || target.matches(".jp-WindowedPanel-outer")) return false;
  return key ? !["Alt", "Control", "Meta", "Shift", "Tab"].includes(key) : detail < 2;
}

/** @param {any} event a click on the button */
export function revive(event) {
  event.stopPropagation(); // the button's own command is for notebooks that may run no script
  const notebook = event.target.closest(".jp-NotebookPanel");
  if (notebook.querySelector(".ge-reviving")) return;
  const revival = new Revival(notebook);
  revival.runAll(indexOf(event.target.closest(".jp-Cell"))).catch(() => revival.going.signal.aborted || revival.end());
}
