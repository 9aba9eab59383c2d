// The tree pane: how large the tree is drawn, where the camera looks, and what a click does.

import { Camera } from "./camera.js";
import { clamp } from "./dom.js";
import { GUTTER, TEXT, layOut, leastRow, spread, treeHeight } from "./layout.js";
import { showWords } from "./panes.js";
import { familySoFar, nodeSoFar } from "./so_far.js";
import { foldPath, lineage } from "./trail.js";
import { TreeDrawing } from "./tree.js";

export class TreePane {
  /** @param {any} page the explorer */
  constructor(page) {
    Object.assign(this, { page, pane: page.pane("tree") });
    this.camera = new Camera(this.pane);
    this.forget();
  }

  /** The pages that the user turned to, and the node that was pointed out or opened, last for one step. */
  forget() {
    Object.assign(this, { pages: new Map(), setter: [], opened: undefined });
  }

  /** @param {object} [changes] @returns {import("./layout.js").View} */
  view(changes) {
    const { pages, setter, page } = this;
    const { frame, side, model } = page;
    return {
      frame, side, pages, setter, whole: side.whole, root: side.root,
      unfolded: (id) => model.get("_folds")[`${frame.side}:${id}`],
      family: (id) => page.family(id),
      ...changes,
    };
  }

  /** What the room may see of the tree while it is being asked. */
  soFar() {
    const { page } = this;
    const { frame: { step }, side } = page;
    return {
      predicting: true, secret: side.samples ? undefined : page.question?.node,
      root: nodeSoFar(side.root, step), family: (id) => familySoFar(page.family(id), step, side.given),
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

  /** Choose between the whole tree and rows, and draw as large as the pane allows. @param {boolean} comparing */
  zoomToFit(comparing) {
    const { pane, camera, page: { side, screen } } = this;
    const [least, zoom] = [screen.smallest / TEXT, screen.unit / 14];
    const down = (levels) => pane.clientHeight / treeHeight(levels, comparing, side.root);
    const across = this.wholeWidths().map((width) => pane.clientWidth / width);
    const [whole, roomy] = across.map((scale) => Math.min(scale, down(side.levels)) >= least);
    const inRows = Math.min(pane.clientWidth / 480, down(Math.min(side.levels, 5)), Math.max(down(side.levels), 1));
    const fitting = whole ? Math.min(across[roomy ? 1 : 0], down(side.levels)) : inRows;
    camera.fitting = clamp(fitting, least, zoom * (whole || screen.enlarged ? 1.7 : 1.12));
    camera.gutter = this.gutter;
    camera.apply();
    return { whole, roomy, room: pane.clientWidth / camera.fitting - this.gutter - 8, height: pane.clientHeight / camera.fitting };
  }

  /** The node to keep in view: the one just pointed out or opened, or else the deepest that the user keeps open under the current one.
   * @param {any} view @param {import("./layout.js").Box[]} boxes */
  anchor(view, boxes) {
    const find = (id) => boxes.find((box) => id !== undefined && box.summary?.id === id);
    const path = view.frame.open.slice(0, view.frame.open.indexOf(view.frame.node) + 1);
    const here = path.map(find).findLast(Boolean);
    const kept = boxes.findLast((box) => view.unfolded(box.summary?.id) && lineage(box).includes(here));
    return find(this.setter.at(-1)) ?? find(this.opened) ?? kept ?? here;
  }

  /** @param {boolean} [follow] keep the current node in view @param {boolean} [flow] animate its value */
  show(follow = false, flow = false) {
    if (!this.page.screen.places.tree) return;
    const { page, pane, camera } = this;
    const { frame, side } = page;
    const comparing = !!page.header.comparison && !page.predicting;
    const calls = new Map((page.calls() ?? []).map((call) => [call.summary.id, call]));
    const view = this.view({ comparing, calls, ...this.zoomToFit(comparing), ...(page.predicting && this.soFar()) });
    const drawing = new TreeDrawing(view, this.actions());
    const all = layOut(view).filter((box) => drawing.shows(box));
    const below = view.height - treeHeight(0, comparing, side.root);
    const { boxes, trail } = view.whole ? { boxes: all, trail: [] } : foldPath(all, this.anchor(view, all), below, leastRow(comparing, side.root));
    const find = (id) => id !== undefined && boxes.find((box) => box.summary?.id === id);
    const here = find(this.setter.at(-1)) || find(frame.node);
    const world = pane.querySelector(".ge-world");
    const focused = world.contains(document.activeElement) && document.activeElement.dataset;
    const names = drawing.trail(trail);
    world.classList.toggle("whole", !!view.whole);
    world.replaceChildren(
      ...drawing.edges(boxes), ...names, ...drawing.windows(boxes), ...boxes.map((box) => drawing.box(box)),
      ...(frame.gains && here ? drawing.gains(here, flow) : flow && here?.parent ? [drawing.flow(here)] : []),
    );
    // The keyboard stays on the button that it was on, if that is still there.
    const [key, value] = Object.entries(focused || {})[0] ?? [];
    if (focused) (world.querySelector(`[data-${key}="${CSS.escape(value)}"]`) ?? page.root).focus({ preventScroll: true });
    pane.querySelector(".ge-levels").replaceChildren(...(side.samples ? [] : drawing.levelNames(boxes)));
    if (follow && here) camera.follow(here.x, drawing.y(here), (here.children.length && drawing.y({ level: here.level + 1 }) - drawing.y(here)) + (comparing ? 32 : 20) + (side.root.call || side.samples ? 9 : 0));
  }

  actions() {
    const { page } = this;
    const { side } = page.frame;
    return {
      go: (step) => page.go(step),
      switch: (step) => page.go(step, 1 - side),
      fold: (id, open) => {
        this.opened = open ? id : undefined;
        page.set({ _folds: { ...page.model.get("_folds"), [`${side}:${id}`]: open } });
        this.show(); // it may have been open already, below the pane's last row
      },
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
