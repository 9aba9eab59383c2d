// The tree pane: how large the tree is drawn, where the camera looks, and what a click does.

import { Camera } from "./camera.js";
import { clamp } from "./dom.js";
import { GUTTER, SMALLEST_SCALE, layOut, spread, treeHeight } from "./layout.js";
import { showWords } from "./panes.js";
import { TreeDrawing } from "./tree.js";

export class TreePane {
  /** @param {any} page the explorer */
  constructor(page) {
    Object.assign(this, { page, pane: page.pane("tree") });
    this.camera = new Camera(this.pane);
    this.forget();
  }

  /** The pages that the user turned to, and the node that was pointed out, last for one step. */
  forget() {
    Object.assign(this, { pages: new Map(), setter: [] });
  }

  /** @param {object} [changes] @returns {import("./layout.js").View} */
  view(changes) {
    const { pages, setter } = this;
    const { frame, side, model } = this.page;
    return {
      frame, side, pages, setter, whole: side.whole,
      unfolded: (id) => model.get("_folds")[`${frame.side}:${id}`],
      family: (id) => this.page.family(id),
      ...changes,
    };
  }

  /** Plain calls have no levels to name, and nor has sampling. */
  get gutter() {
    return this.page.side.root.call || this.page.side.samples ? 0 : GUTTER;
  }

  /** The widths that a small tree takes when all of it is shown: tight, and roomy. A large tree has none. */
  wholeWidths() {
    const width = (roomy) => spread(layOut(this.view({ roomy, unfolded: () => true }))) + this.gutter + 14;
    return this.page.side.whole ? [width(false), width(true)] : [];
  }

  /** @param {boolean} [follow] keep the current node in view @param {boolean} [flow] animate its value */
  show(follow = false, flow = false) {
    if (!this.page.screen.places.tree) return;
    const { page, pane, camera } = this;
    const { frame, side, screen } = page;
    const comparing = !!page.header.comparison;
    const scales = this.wholeWidths().map((width) => pane.clientWidth / width);
    const [whole, roomy] = scales.map((scale) => scale >= SMALLEST_SCALE);
    const across = scales[roomy ? 1 : 0];
    const down = pane.clientHeight / treeHeight(whole ? side.levels : Math.min(side.levels, 5), comparing, side.root);
    const largest = (screen.unit / 14) * (whole || screen.enlarged ? 1.7 : 1.12);
    camera.fitting = clamp(Math.min(down, whole ? across : pane.clientWidth / 480), SMALLEST_SCALE, largest);
    camera.gutter = this.gutter;
    camera.apply();
    const view = this.view({
      whole, roomy, comparing, predicting: !!page.model.get("predict"), secret: side.samples ? undefined : page.question?.node,
      calls: new Map((page.calls() ?? []).map((call) => [call.summary.id, call])),
      room: pane.clientWidth / camera.fitting - this.gutter - 8, height: pane.clientHeight / camera.fitting,
    });
    const drawing = new TreeDrawing(view, this.actions());
    const boxes = layOut(view).filter((box) => drawing.shows(box));
    const find = (id) => id !== undefined && boxes.find((box) => box.summary?.id === id);
    const here = find(this.setter.at(-1)) || find(frame.node);
    const world = pane.querySelector(".ge-world");
    const focused = world.contains(document.activeElement) && document.activeElement.dataset;
    world.classList.toggle("whole", !!whole);
    world.replaceChildren(
      ...drawing.edges(boxes), ...drawing.windows(boxes), ...boxes.map((box) => drawing.box(box)),
      ...(frame.gains && here ? drawing.gains(here, flow) : flow && here?.parent ? [drawing.flow(here)] : []),
    );
    // The keyboard stays on the button that it was on, if that is still there.
    const [key, value] = Object.entries(focused || {})[0] ?? [];
    if (focused) (world.querySelector(`[data-${key}="${CSS.escape(value)}"]`) ?? page.root).focus({ preventScroll: true });
    pane.querySelector(".ge-levels").replaceChildren(...(side.samples ? [] : drawing.levelNames(boxes)));
    if (follow && here) camera.follow(here.x, drawing.y(here), (here.children.length && drawing.rowHeight) + (comparing ? 32 : 20) + (side.root.call || side.samples ? 9 : 0));
  }

  actions() {
    const { page } = this;
    const { side } = page.frame;
    return {
      go: (step) => page.go(step),
      switch: (step) => page.go(step, 1 - side),
      fold: (id, open) => page.set({ _folds: { ...page.model.get("_folds"), [`${side}:${id}`]: open } }),
      turn: (id, to) => (this.pages.set(id, to), this.show()),
      explain: (text, setter) => {
        showWords(page, undefined, text);
        this.setter = setter;
        this.pages.delete(setter.at(-2));
        this.show(true);
      },
    };
  }
}
