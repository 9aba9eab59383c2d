// How large the explorer is, what each pane needs, and which panes are in view.

import { arrange } from "./arrange.js";
import { SMALLEST_TEXT, clamp, html } from "./dom.js";
import { SMALLEST_SCALE, treeHeight } from "./layout.js";

export const PANES = { tree: "Tree", board: "Board", source: "Code", stack: "Call stack", map: "Map", window: "Window" };
export const LINE_HEIGHT = 1.24;
const LETTER = 0.602; // the width of a letter of code, for a font size of 1
const WHOLE_LINES = 24;
const WHOLE_FRAMES = 5;

/** The element that scrolls the notebook. @param {Element} element */
function scroller(element) {
  return element.closest(".jp-WindowedPanel-outer, .jp-Notebook, #site");
}

/** The height that shows at once. @param {HTMLElement} root */
function visibleHeight(root) {
  const notebook = scroller(root);
  if (notebook) return Math.min(notebook.clientHeight, innerHeight) - 20;
  // Colab and VS Code put an output in a frame that grows with it, so only the screen can say.
  return window.self === window.top ? innerHeight - 120 : clamp(screen.availHeight - 280, 480, 760);
}

/** @param {number[]} lengths of the lines, in letters @param {number} letters that fit across */
const wrapped = (lengths, letters) =>
  lengths.reduce((rows, length) => rows + (length <= letters ? 1 : 1 + Math.ceil((length - letters) / Math.max(letters - 16, 8))), 0);

/** @param {any[]} sides @param {number} unit @returns {import("./arrange.js").Need | undefined} */
function sourceNeed(sides, unit) {
  const sources = sides.flatMap((side) => side.sources).map(({ lines }) => lines.map((line) => line.length + 5));
  if (!sources.flat().length) return;
  const shown = sources.map((lengths) => lengths.slice(0, lengths.length > WHOLE_LINES ? 20 : undefined));
  const longest = Math.min(Math.max(...sources.flat()), 84);
  const tall = (size, width) =>
    Math.max(...shown.map((lengths) => wrapped(lengths, Math.floor((width - 10) / (size * LETTER))))) * size * LINE_HEIGHT + 12;
  const wanted = unit * 0.95;
  return {
    weight: 1.3,
    width: { least: Math.min(longest, 50) * LETTER * SMALLEST_TEXT, wanted: longest * LETTER * wanted + 12 },
    height: (width) => ({ least: tall(SMALLEST_TEXT, width), wanted: tall(wanted, Infinity) }),
  };
}

/** @param {any[]} sides @param {number} unit @returns {import("./arrange.js").Need} */
function stackNeed(sides, unit) {
  const letters = Math.max(...sides.map((side) => side.frameLetters));
  const frames = Math.min(Math.max(...sides.map((side) => side.frames)), WHOLE_FRAMES);
  const tall = (size, width) => frames * (Math.ceil((letters * size * 0.56) / (width - 16)) * size * LINE_HEIGHT + 5) + 3;
  return {
    weight: 0.8,
    width: { least: 200, wanted: 17 * unit },
    height: (width) => ({ least: tall(SMALLEST_TEXT, width), wanted: tall(unit * 0.95, width) }),
  };
}

/** The UCB table takes the window's pane. @param {any[]} sides @param {number} unit @returns {import("./arrange.js").Need | undefined} */
function ucbNeed(sides, unit) {
  const { rows } = sides.find((side) => side.samples)?.samples ?? {};
  if (rows === undefined) return;
  const tall = (size) => (rows + 2.4) * size * 1.3 + 10;
  return { weight: 2, vital: true, width: { least: 320, wanted: 29 * unit }, height: () => ({ least: tall(SMALLEST_TEXT), wanted: tall(unit) }) };
}

/** @param {any} board its size in cells, or in letters @param {number} zoom @param {boolean} numbered its stones will carry numbers
 * @returns {import("./arrange.js").Need | undefined} */
function boardNeed(board, zoom, numbered) {
  if (!board) return;
  const { rows, cols, captions, lines, letters } = board;
  const typed = (count, each) => ({ least: count * each * SMALLEST_TEXT + 18, wanted: Math.max(count * each * 16, 50) * zoom + 24 });
  if (letters) return { weight: 1, width: typed(clamp(letters, 14, 48), LETTER), height: () => typed(clamp(lines, 2, 16), LINE_HEIGHT) };
  const drawn = (cells, more) => ({ least: Math.max(110, cells * (numbered ? 19 : 12.5) + more), wanted: clamp(cells * (numbered ? 28 : 24), 150, numbered ? 340 : 280) * zoom + more, greed: 0.4 });
  return { weight: 1.6, shape: (cols + 1) / (rows + 1), width: drawn(cols, 24), height: () => drawn(rows, 24 + captions * 8) };
}

/** What each pane that has something to show needs. @param {any[]} sides @param {number} unit @param {number[]} wholeWidths @param {number} widest */
function needsOf(sides, unit, wholeWidths, widest) {
  // A sampled tree that cannot be shown whole folds to rows, and leaves the width to the others.
  const [tight, roomy] = sides[0].samples && wholeWidths[0] * SMALLEST_SCALE + 6 > widest ? [] : wholeWidths;
  const zoom = unit / 14;
  const fixed = (weight, width, height) => ({ weight, width, height: () => height });
  const levels = Math.max(...sides.map((side) => side.levels));
  const tall = (count) => treeHeight(count, sides.length > 1, sides[0].root);
  const needs = {
    tree: fixed(
      3,
      { least: tight ? Math.min(tight * SMALLEST_SCALE + 6, widest) : 380, wanted: (roomy ?? 620) * zoom, greed: 0.6 },
      { least: tall(Math.min(levels, 4)) * SMALLEST_SCALE, wanted: tall(clamp(levels, 2, 5)) * zoom * 1.08, greed: 0.4 },
    ),
    board: boardNeed(sides.find((side) => side.board)?.board, zoom, sides.some((side) => side.samples)),
    source: sourceNeed(sides, unit),
    stack: !sides.every((side) => side.samples) && stackNeed(sides, unit),
    map: levels > 0 && !sides.every((side) => side.whole && side.root.call) && fixed(0.6, { least: 180, wanted: 440 * zoom, greed: 0.6 }, { least: 50 * sides.length, wanted: 70 * zoom * sides.length, greed: 0.3 }),
    window: ucbNeed(sides, unit) ?? (sides.some((side) => side.windowed) && fixed(0.8, { least: 180, wanted: 260 * zoom }, { least: 62, wanted: 70 * zoom })),
  };
  return Object.fromEntries(Object.entries(needs).filter(([, need]) => need));
}

export class Screen {
  /** @param {any} page the explorer @param {() => void} redraw */
  constructor(page, redraw) {
    Object.assign(this, { page, redraw, root: page.root, kept: new Set(), places: {}, unit: 14 });
    this.panes = this.root.querySelector(".ge-panes");
    for (const [name, title] of Object.keys(PANES).map((name) => [name, this.title(name)])) {
      page.pane(name).setAttribute("aria-label", title);
      const tools = html("span", { class: "ge-tools" }, this.enlarger(name, -1),
        html("button", { title: `Hide: ${title}`, tabindex: -1, "aria-hidden": true, click: () => this.toggle(name) }, "×"));
      page.pane(name).parentElement.append(tools);
    }
    // In the next frame, since fitting changes the sizes that are watched.
    this.watcher = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.watcher.observe(this.panes);
    addEventListener("resize", () => this.fit(), page.untilClosed);
    this.root.addEventListener("fullscreenchange", () => this.setFull(document.fullscreenElement === this.root));
  }

  /** @param {string} name */
  title(name) {
    return name === "window" && this.page.header.sides.some((side) => side.samples) ? "UCB" : PANES[name];
  }

  /** Size everything for the room that there is now. @param {boolean} [always] even if that has not changed */
  fit(always = false) {
    const { root, page } = this;
    if (!root.clientWidth) return;
    if (scroller(root) && scroller(root) !== this.scroller) this.watcher.observe((this.scroller = scroller(root)));
    const full = root.classList.contains("ge-full");
    const large = full || page.header.large;
    const taken = parseFloat(getComputedStyle(root).getPropertyValue("--ge-taken")) || 0; // by a panel around it
    const usual = clamp(visibleHeight(root) - taken, 420, large ? Infinity : 960);
    root.style.height = full || page.header.saved ? "" : `${page.model.get("height") || usual}px`;
    const fitting = Math.min(root.clientWidth / 62, root.clientHeight / 43);
    this.unit = large ? clamp(fitting, 15, 44) : clamp(fitting * 0.8, 14, 18);
    root.style.fontSize = `${this.unit}px`;
    const size = [this.panes.clientWidth, this.panes.clientHeight, this.unit].join();
    if (size === this.size && !always) return;
    this.size = size;
    this.place();
    this.redraw();
  }

  place() {
    const { model, header } = this.page;
    const needs = needsOf(header.sides, this.unit, this.page.tree.wholeWidths(), this.panes.clientWidth);
    const enlarged = model.get("enlarge") in needs && model.get("enlarge");
    const shown = Object.entries(needs).filter(([name]) => (enlarged ? name === enlarged : !model.get("hide").includes(name)));
    this.places = arrange(Object.fromEntries(shown), this.panes.clientWidth, this.panes.clientHeight, this.kept);
    this.enlarged = enlarged;
    for (const name of Object.keys(PANES)) {
      const box = this.page.pane(name).parentElement;
      box.hidden = !(name in this.places);
      box.classList.toggle("enlarged", name === enlarged);
      for (const [side, pixels] of Object.entries(this.places[name] ?? {})) box.style[side] = `${pixels}px`;
    }
    this.showMenu(Object.keys(needs));
  }

  /** @param {string[]} names */
  showMenu(names) {
    const menu = this.page.pane("menu");
    if (menu.dataset.names !== names.join()) {
      menu.dataset.names = names.join();
      menu.replaceChildren(...names.flatMap((name) => [
        html("label", {}, html("input", { type: "checkbox", "data-show": name, click: () => this.toggle(name) }), this.title(name)),
        html("kbd", {}, String(Object.keys(PANES).indexOf(name) + 1)),
        this.enlarger(name, 0),
      ]));
    }
    for (const box of menu.querySelectorAll("input")) box.checked = box.dataset.show in this.places;
    for (const button of this.root.querySelectorAll("[data-enlarge]")) {
      button.textContent = button.dataset.enlarge === this.enlarged ? "Restore" : "Enlarge";
      button.setAttribute("aria-label", `${button.textContent}: ${this.title(button.dataset.enlarge)}`);
    }
  }

  /** @param {string} name @param {number} tabindex */
  enlarger(name, tabindex) {
    const click = () => (this.page.run("menu-off"), this.enlarge(name));
    return html("button", { "data-enlarge": name, tabindex, "aria-hidden": tabindex < 0 || undefined, click });
  }

  /** @param {string} name */
  toggle(name) {
    const others = this.page.model.get("hide").filter((each) => each !== name);
    const showing = name in this.places;
    if (!showing) this.kept.add(name);
    this.page.set({ hide: showing ? [...others, name] : others, enlarge: null });
    this.fit(true);
  }

  /** @param {string} name */
  enlarge(name) {
    this.page.set({ enlarge: name === this.enlarged ? null : name });
  }

  /** Where the browser refuses the whole screen, as on a phone, the window will do. */
  toggleFull() {
    if (document.fullscreenElement === this.root) return void document.exitFullscreen();
    const full = !this.root.classList.contains("ge-full");
    this.setFull(full);
    if (full) this.root.requestFullscreen?.().catch(() => {});
  }

  /** @param {boolean} full */
  setFull(full) {
    this.root.classList.toggle("ge-full", full);
    this.root.querySelector('[data-action="full"]').setAttribute("aria-pressed", full);
    this.fit();
  }
}
