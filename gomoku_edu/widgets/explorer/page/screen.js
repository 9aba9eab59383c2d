// How large the explorer is, and which panes are in view.

import { arrange } from "./arrange.js";
import { SMALLEST_PROJECTED, SMALLEST_TEXT, clamp, html } from "./dom.js";
import { needsOf } from "./needs.js";

export const PANES = { tree: "Tree", board: "Board", source: "Code", stack: "Call stack", map: "Map", window: "Window" };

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

export class Screen {
  /** @param {any} page the explorer @param {() => void} redraw */
  constructor(page, redraw) {
    Object.assign(this, { page, redraw, root: page.root, kept: [], places: {}, unit: 14, smallest: SMALLEST_TEXT });
    this.panes = this.root.querySelector(".ge-panes");
    for (const name of Object.keys(PANES)) {
      const hider = html("button", { title: "Hide this pane", tabindex: -1, "aria-hidden": true, click: () => this.toggle(name) }, "×");
      page.pane(name).parentElement.append(html("span", { class: "ge-tools" }, this.enlarger(name, -1), hider));
    }
    // In the next frame, since fitting changes the sizes that are watched.
    this.watcher = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.watcher.observe(this.panes);
    addEventListener("resize", () => this.fit(), page.untilClosed);
    this.root.addEventListener("fullscreenchange", () => this.setFull(document.fullscreenElement === this.root));
  }

  /** @param {string} name */
  title(name) {
    return name === "window" && this.page.side.samples ? "UCB" : PANES[name];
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
    this.unit = large ? clamp(fitting, SMALLEST_PROJECTED, 44) : clamp(fitting * 0.8, 14, 18);
    this.smallest = large ? Math.max(SMALLEST_PROJECTED, Math.floor(this.unit * 0.85)) + 0.05 : SMALLEST_TEXT; // and a hair, against rounding
    root.style.fontSize = `${this.unit}px`;
    root.style.setProperty("--ge-unit", `${this.unit}px`);
    root.style.setProperty("--ge-smallest", `${this.smallest}px`);
    root.classList.toggle("ge-narrow", root.clientWidth < 48 * this.unit);
    const size = () => [this.panes.clientWidth, this.panes.clientHeight, this.unit].join();
    if (size() === this.size && !always) return;
    this.placeAndSayWhatIsFolded();
    this.size = size();
    this.redraw();
  }

  /** The folded panes are named beside the title, or else after the controls, where that may take a line from the panes. */
  placeAndSayWhatIsFolded() {
    const [line, title] = [this.page.pane("folded"), this.page.pane("title")];
    line.hidden = true;
    let height = this.panes.clientHeight;
    title.after(line);
    this.showFolded(this.place());
    const squashed = [...title.children].some((each) => each.scrollWidth > each.clientWidth);
    if (squashed || this.panes.clientHeight < height) this.root.querySelector(".ge-timeline").after(line);
    while (this.panes.clientHeight < height) {
      height = this.panes.clientHeight;
      this.showFolded(this.place());
    }
  }

  /** @returns {string[]} the panes that got no place, though the user did not hide them */
  place() {
    const { model, header, side, predicting } = this.page;
    const room = { unit: this.unit, smallest: this.smallest, width: this.panes.clientWidth, height: this.panes.clientHeight };
    const needs = needsOf(header.sides, side, room, this.page.tree.wholeWidths());
    if (predicting) delete needs.map; // its whole point is to show how the search turns out
    this.enlarged = model.get("enlarge") in needs && model.get("enlarge");
    const wanted = Object.keys(needs).filter((name) => (this.enlarged ? name === this.enlarged : !model.get("hide").includes(name)));
    this.places = arrange(Object.fromEntries(wanted.map((name) => [name, needs[name]])), room.width, room.height, this.kept);
    for (const name of Object.keys(PANES)) {
      const box = this.page.pane(name).parentElement;
      box.hidden = !(name in this.places);
      box.classList.toggle("enlarged", name === this.enlarged);
      this.page.pane(name).setAttribute("aria-label", this.title(name));
      for (const [side, pixels] of Object.entries(this.places[name] ?? {})) box.style[side] = `${pixels}px`;
    }
    this.showMenu(Object.keys(PANES).filter((name) => name in needs));
    return Object.keys(PANES).filter((name) => wanted.includes(name) && !(name in this.places));
  }

  /** @param {string[]} names */
  showFolded(names) {
    const line = this.page.pane("folded");
    const open = (name) => (this.toggle(name), this.root.focus({ preventScroll: true }));
    const opener = (name) => html("button", { "data-open": name, "aria-label": `Open: ${this.title(name)}`, click: () => open(name) }, this.title(name));
    line.replaceChildren("Folded:", ...names.map(opener));
    line.hidden = !names.length;
  }

  /** @param {string[]} names */
  showMenu(names) {
    const menu = this.page.pane("menu");
    const titles = names.map((name) => this.title(name)).join();
    if (menu.dataset.titles !== titles) {
      menu.dataset.titles = titles;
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
    this.kept = [...(showing ? [] : [name]), ...this.kept.filter((each) => each !== name)];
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
