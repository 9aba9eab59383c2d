// The explorer's page: its controls, and its conversation with Python.
// Python says what each step means; this side only chooses what is in view, and draws it.

import { showControls, showSpeed, showTitle } from "./controls.js";
import { clamp } from "./dom.js";
import { SearchMap } from "./map.js";
import { questionAt, showBoard, showSource, showStack, showWords } from "./panes.js";
import { Screen } from "./screen.js";
import { SHELL, listenToKeys } from "./shell.js";
import { TreePane } from "./tree_pane.js";
import { showUcb } from "./ucb.js";
import { showWindow } from "./window.js";

class ExplorerPage {
  /** @param {any} model @param {HTMLElement} el */
  constructor(model, el) {
    el.innerHTML = SHELL;
    this.model = model;
    this.header = model.get("_header");
    this.root = el.firstElementChild;
    this.closing = new AbortController();
    this.untilClosed = { signal: this.closing.signal };
    // For each search, what Python has said of its nodes so far
    this.families = this.header.sides.map(() => new Map());
    this.summaries = this.header.sides.map(({ root }) => new Map([[0, root]]));
    this.asked = new Set();
    this.furthest = this.header.sides.map(() => 0); // the last step that the room has seen
    this.tree = new TreePane(this);
    this.map = new SearchMap(this.pane("map"), this.header.sides, (side, place, level) => this.send({ side, place, level }));
    this.screen = new Screen(this, () => this.showAll(true));
    this.listen();
    showTitle(this);
    showSpeed(this);
    this.showFrame();
    this.screen.fit();
  }

  /** @param {string} name @returns {any} */
  pane(name) {
    return this.root.querySelector(`[data-pane="${name}"]`);
  }

  /** @param {string} name @returns {any} */
  button(name) {
    return this.root.querySelector(`[data-control="${name}"], [data-action="${name}"]`);
  }

  listen() {
    const { model, root } = this;
    model.on("change:_frame", () => this.showFrame());
    model.on("change:_folds", () => this.tree.show());
    model.on("change:playing", () => this.keepPlaying());
    model.on("change:speed", () => showSpeed(this));
    model.on("change:predict", () => this.changePredict());
    for (const name of ["hide", "enlarge", "height"]) model.on(`change:${name}`, () => this.screen.fit(true));
    model.on("msg:custom", (message) => this.receive(message));
    root.addEventListener("click", ({ target }) => {
      if (!target.closest('[data-pane="menu"], [data-action="menu"]')) this.run("menu-off");
      this.run(target.dataset.control ?? target.dataset.action);
    });
    listenToKeys(this);
    this.pane("timeline").addEventListener("input", ({ target }) => this.scrub(Number(target.value)));
    this.pane("iteration").addEventListener("change", ({ target }) => {
      const { starts } = this.side.samples;
      this.go(starts[clamp(Math.round(Number(target.value)), 1, starts.length) - 1]);
    });
    this.pane("speed").addEventListener("change", ({ target }) => this.set({ speed: Number(target.value) }));
  }

  get predicting() {
    return !!this.model.get("predict");
  }

  /** The question that waits for its answer, if one does. */
  get question() {
    return this.frame.answer ? undefined : questionAt(this.frame, this.model.get("predict"));
  }

  /** @param {string} [name] a control, which Python answers, or an action of the page */
  run(name) {
    const { frame, header } = this;
    const actions = {
      play: () => this.togglePlay(),
      start: () => this.go(0),
      end: () => this.go(this.side.steps - 1),
      difference: () => !this.predicting && header.comparison?.steps && this.go(header.comparison.steps[frame.side]),
      switch: () => this.go(null, (frame.side + 1) % header.sides.length),
      predict: () => this.togglePredict(),
      full: () => this.screen.toggleFull(),
      menu: () => this.showMenu(this.pane("menu").hidden),
      "menu-off": () => this.showMenu(false),
      escape: () => this.escape(),
      larger: () => this.tree.camera.zoom(1.25),
      smaller: () => this.tree.camera.zoom(0.8),
      reset: () => (this.tree.camera.reset(), this.set({ _folds: {} }), this.tree.show(true)),
    };
    if (name in actions) return void actions[name]();
    if (!name) return;
    this.set({ playing: false });
    // Those would jump straight to an outcome.
    this.take(this.predicting && ["cutoff", "best", "finding"].includes(name) ? "question" : name);
  }

  /** @param {string} control */
  take(control) {
    const { frame, question } = this;
    if (question && control === "into") return this.reveal();
    // An answer may have led to a step that has a question of its own.
    const unasked = frame.answer && frame.answer.step !== frame.step && questionAt(frame, this.model.get("predict"));
    if (unasked && ["into", "question"].includes(control)) return this.go(frame.step);
    this.send({ control });
  }

  /** @param {string} [guess] */
  reveal(guess) {
    this.send({ control: "reveal" });
    this.guess = guess;
  }

  /** @param {object} message */
  send(message) {
    this.guess = undefined;
    this.model.send(message);
  }

  /** @param {Record<string, any>} traits */
  set(traits) {
    for (const [name, value] of Object.entries(traits)) this.model.set(name, value);
    this.model.save_changes();
  }

  /** @param {number | null} step @param {number} [side] */
  go(step, side = this.frame.side) {
    this.send({ step, side });
  }

  /** Ask for one step at a time, however fast the timeline is dragged. @param {number} step */
  scrub(step) {
    const waiting = this.wanted !== undefined;
    this.wanted = step;
    if (!waiting) this.go(step);
  }

  togglePlay() {
    const starting = !this.model.get("playing");
    if (starting && this.frame.jumps.into === undefined) this.go(0);
    if (starting && this.question) this.reveal();
    this.set({ playing: starting });
  }

  togglePredict() {
    const predict = this.model.get("predict");
    this.set({ predict: predict ? false : this.lastPredict || true });
    this.lastPredict = predict;
  }

  changePredict() {
    this.furthest.fill(0)[this.frame.side] = this.frame.step;
    showTitle(this);
    showControls(this);
    this.screen.fit(true);
  }

  /** The next step is asked for only once the last has come, so a slow kernel is never flooded. */
  keepPlaying() {
    const playing = this.model.get("playing");
    this.button("play").textContent = playing ? "Pause" : "Play";
    clearTimeout(this.timer);
    if (!playing || this.closing.signal.aborted) return;
    const wait = this.frame.answer ? 3000 : 1000 / this.model.get("speed"); // time to read the reason
    this.timer = setTimeout(() => {
      if (this.frame.jumps.into === undefined || this.question) this.set({ playing: false });
      else this.take("into");
    }, wait);
  }

  canEscape() {
    return !this.pane("menu").hidden || this.screen.enlarged || this.root.classList.contains("ge-full");
  }

  escape() {
    if (!this.pane("menu").hidden) this.showMenu(false);
    else if (this.screen.enlarged) this.set({ enlarge: null });
    else this.screen.toggleFull();
  }

  /** @param {{side?: number, nodes?: object, error?: string}} message */
  receive({ side, nodes, error }) {
    if (error) {
      this.wanted = undefined;
      this.set({ playing: false });
      return this.showMessage(error, true);
    }
    this.remember(side, nodes);
    if (this.header.sides[side].whole) this.screen.fit(true); // now its width is known
    else this.showAll();
  }

  /** @param {number} side @param {object} nodes */
  remember(side, nodes) {
    for (const [id, family] of Object.entries(nodes)) {
      this.families[side].set(Number(id), { children: [], bests: [], listedAt: null, ...family });
      for (const child of family.children ?? []) this.summaries[side].set(child.id, child);
    }
  }

  /** A node's record. If it is not here yet, it is sent for. @param {number} id */
  family(id) {
    const { side } = this.frame;
    const found = this.families[side].get(id);
    if (found || this.asked.has(`${side}:${id}`)) return found;
    this.asked.add(`${side}:${id}`);
    const want = this.side.whole ? [...Array(this.side.nodes).keys()] : [id];
    for (const each of want) this.asked.add(`${side}:${each}`);
    this.model.send({ want, side });
  }

  showFrame() {
    const before = this.frame;
    const frame = (this.frame = { changed: [], setter: [], findings: [], ...this.model.get("_frame") });
    this.side = this.header.sides[frame.side];
    this.remember(frame.side, frame.nodes);
    this.tree.forget();
    this.furthest[frame.side] = Math.max(this.furthest[frame.side], frame.step);
    this.root.dataset.step = frame.step;
    if (this.wanted === frame.step) this.wanted = undefined;
    if (this.wanted !== undefined) this.go(this.wanted);
    this.showMessage(this.side.message, this.side.failed);
    this.showAll(false, (frame.returning || frame.gains) && before && before.step < frame.step);
    if (before && before.side !== frame.side) this.screen.fit(true); // the other search may need other panes
    this.keepPlaying();
  }

  /** The calls that are running, the root's first; or null until their nodes have come. */
  calls() {
    const { frame, question } = this;
    const path = frame.open.slice(0, frame.open.indexOf(frame.node) + 1);
    const families = path.map((id) => this.family(id));
    if (families.includes(undefined)) return null;
    return path.map((id, n) => {
      const state = families[n + 1]?.waiting ?? frame;
      const hidden = question?.kind === "returns" && id === question.node;
      return { ...state, summary: this.summaries[frame.side].get(id), family: families[n], hidden };
    });
  }

  /** @param {boolean} [resized] @param {boolean} [flow] */
  showAll(resized = false, flow = false) {
    const { frame, side, question } = this;
    const { places, unit } = this.screen;
    const calls = this.calls();
    showControls(this);
    showWords(this, question);
    if (resized && places.map) this.map.draw(unit);
    else if (resized) this.pane("map").replaceChildren();
    const textSize = unit * (this.screen.enlarged ? 1.8 : 1.05);
    if (resized) this.pane("stack").style.fontSize = `${textSize}px`;
    if (places.source) showSource(this.pane("source"), frame, side, textSize, resized);
    this.tree.show(true, flow);
    if (!calls) return;
    const here = calls.at(-1);
    if (places.board) showBoard(this.pane("board"), here.family, here.summary, frame, side, unit);
    if (places.stack) showStack(this.pane("stack"), calls, frame);
    if (places.map) this.map.mark(frame, calls.map((call) => call.summary));
    if (!places.window) return;
    if (side.samples) return showUcb(this.pane("window"), unit, (question ?? frame).table, !!question, !!frame.gains);
    const about = question ?? frame.answer;
    const call = calls.find(({ summary }) => summary.id === about?.node) ?? here;
    const { name, move } = call.summary;
    const where = name ? `at ${name}` : move ? `after ${move}` : "at the root";
    const inPlay = calls.flatMap(({ window }) => window ?? []).map(([, number]) => number);
    const value = question ? undefined : call === here ? frame.value : frame.answer.value;
    const scale = (!this.predicting && side.scale) || (side.negamax ? [] : inPlay);
    showWindow(this.pane("window"), unit, { ...call, value, where }, scale);
  }

  /** @param {boolean} open */
  showMenu(open) {
    this.pane("menu").hidden = !open;
    this.button("menu").setAttribute("aria-expanded", open);
  }

  /** @param {string} text @param {boolean} failed */
  showMessage(text, failed) {
    const pane = this.pane("message");
    if (pane.textContent !== text) pane.textContent = text;
    Object.assign(pane, { hidden: !text, className: failed ? "failed" : "" });
  }

  close() {
    this.closing.abort();
    clearTimeout(this.timer);
    this.screen.watcher.disconnect();
  }
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  const explorer = new ExplorerPage(model, el);
  return () => explorer.close();
}

export default { render };
