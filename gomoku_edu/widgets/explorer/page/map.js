// The map pane: the whole search as an icicle, in which a move is as wide as the nodes below it.
// drawing/search_map.py draws the same blocks as a still picture.

import { clamp, classes, counted, smallestText, svg, svgButton, textWidth } from "./dom.js";
import { colourOf } from "./tree.js";

const EDGE = 6;

export class SearchMap {
  /** @param {HTMLElement} pane @param {any[]} sides @param {(side: number, place: number, level: number) => void} go */
  constructor(pane, sides, go) {
    Object.assign(this, { pane, sides, go });
  }

  /** All that stays the same from step to step. @param {number} unit */
  draw(unit) {
    const { pane, sides } = this;
    this.height = (pane.clientHeight - 4) / sides.length;
    this.text = clamp(Math.min(unit * 0.9, this.height / 4.6), smallestText(pane), 40);
    this.width = pane.clientWidth - 2 * EDGE;
    this.perNode = this.width / Math.max(...sides.map((side) => side.nodes));
    const strips = sides.map((side, n) => svg("g", { transform: `translate(${EDGE} ${2 + n * this.height})`, "data-map": n }, this.strip(side, n)));
    pane.replaceChildren(svg("svg", { "font-size": this.text }, strips));
  }

  /** The top and the height of a level. The first has room for the names of its moves. @param {any} side @param {number} level */
  row(side, level) {
    const [top, levels] = [this.text * 1.35, Math.max(side.map.levels, 1)];
    const room = this.height - top - 4;
    const first = clamp(room / levels, Math.min(this.text * 1.3, room), this.text * 5);
    const other = Math.min((room - first) / Math.max(levels - 1, 1), first);
    return level === 1 ? [top, first] : [top + first + (level - 2) * other, other];
  }

  /** The top and the bottom of all the levels. @param {any} side */
  extent(side) {
    const [top, height] = this.row(side, Math.max(side.map.levels, 1));
    return [this.row(side, 1)[0], top + height];
  }

  /** @param {any} side @param {number} level @param {number} start @param {number} end */
  area(side, level, start, end) {
    const [y, height] = this.row(side, level);
    const width = (end - start) * this.perNode;
    // Each node has a unit of its own, which is split to either side of its children.
    return { x: (start - level / 2) * this.perNode, y, width: Math.max(width - (width > 3 ? 1 : 0), 0.7), height: height - (height > 4 ? 1 : 0) };
  }

  /** @param {any} side @param {number} n */
  strip(side, n) {
    const { map, nodes } = side;
    const [top, bottom] = this.extent(side);
    const click = (event) => {
      const { left, top: y } = event.currentTarget.getBoundingClientRect();
      const levels = Array.from({ length: map.levels }, (_, level) => this.row(side, level + 1)[0] - top);
      const level = levels.findLastIndex((start) => start <= event.clientY - y) + 1;
      this.go(n, clamp(Math.floor((event.clientX - left) / this.perNode + level / 2), 0, nodes - 1), level);
    };
    return [
      this.caption(side, n),
      svg("rect", { class: "ge-map-target", y: top, width: nodes * this.perNode, height: bottom - top, click }),
      map.blocks.map((block) => this.block(side, n, block)),
      map.cuts.map(([level, start, end]) => {
        const { y, height, ...across } = this.area(side, level, start, end);
        const thickness = clamp(height / 5, 1.5, 4);
        return svg("rect", { class: "ge-map-cut", ...across, y: y + height - thickness, height: thickness });
      }),
      this.saving(side, top, bottom),
      svg("g", { class: "ge-map-now" }),
      map.findings.map(([level, start]) => svg("path", { class: "ge-map-finding", d: `M${(start + 0.5 - level / 2) * this.perNode} ${bottom - 6}l4 8h-8z` })),
    ];
  }

  /** @param {any} side @param {number} n */
  caption(side, n) {
    const name = this.sides.length > 1 ? `#${n + 1} ${side.name}` : `The whole ${side.neutral ? "run" : "search"}`;
    const cuts = side.map.cutoffs ? counted(side.map.cutoffs, "cutoff") : "";
    const room = this.width - (cuts ? textWidth(cuts, this.text) + 2 * this.text : 0);
    const size = counted(side.nodes, side.noun);
    const text = [`${name} · ${size}`, this.sides.length > 1 ? `#${n + 1} · ${size}` : size].find((each) => textWidth(each, this.text) < room);
    const key = { class: "ge-map-cut", x: room + this.text * 0.9, y: this.text * 0.55, width: this.text, height: 3 };
    return [
      svg("text", { class: "ge-map-name", y: this.text }, text),
      cuts && svg("g", {}, svg("rect", key), svg("text", { class: "faint", x: this.width, y: this.text, "text-anchor": "end" }, cuts)),
    ];
  }

  /** @param {any} side @param {number} n @param {any[]} block */
  block(side, n, [level, start, end, role, player, move]) {
    const area = this.area(side, level, start, end);
    const rect = svg("rect", { class: classes("ge-block", colourOf({ role, player })), ...area });
    if (move === null) return rect; // many nodes, each too thin to draw
    const roomy = area.height >= this.text * 1.1;
    const text = [`${move} · ${counted(end - start, side.noun)}`, move].find((each, short) =>
      roomy && (short || level === 1) && textWidth(each, this.text) + (short ? 2 : 10) < area.width);
    const label = text && svg("text", { x: area.x + area.width / 2, y: area.y + area.height / 2 + this.text * 0.33, "text-anchor": "middle" }, text);
    const look = { "data-block": start };
    const button = svgButton(look, `${move}: ${counted(end - start, side.noun)}`, () => this.go(n, start, level), rect, label);
    if (level > 1) button.setAttribute("tabindex", -1);
    return button;
  }

  /** The room that a smaller search leaves empty is what it saved. @param {any} side @param {number} top @param {number} bottom */
  saving(side, top, bottom) {
    const x = side.nodes * this.perNode + 2;
    const width = this.width - x;
    if (width < 4 || !side.saved) return null;
    const text = side.saved.find((each) => textWidth(each, this.text) + 4 < width);
    return [
      svg("rect", { class: "ge-map-saved", x, y: top + 0.5, width, height: bottom - top - 2, rx: 4 }),
      svg("text", { class: "ge-map-saved", x: x + width / 2, y: (top + bottom) / 2 + this.text * 0.33, "text-anchor": "middle" }, text),
    ];
  }

  /** Mark the current step, and veil what is yet to come. @param {any} frame @param {any[]} path */
  mark(frame, path) {
    this.pane.querySelectorAll(".ge-map-now").forEach((layer, n) => {
      const side = this.sides[n];
      const [top, bottom] = this.extent(side);
      const veil = (x) => svg("rect", { class: "ge-map-veil", x, y: top, width: Math.max(0, side.nodes * this.perNode - x), height: bottom - top });
      if (n !== frame.side) return layer.replaceChildren();
      const reached = Math.max(0, frame.reached - path.length / 2 + (frame.returning ? 0.5 : 0));
      const x = reached * this.perNode;
      const inOrder = frame.reached !== null; // else no one line parts what is done from what is to come
      const outlines = path.slice(1, side.map.levels + 1).map(({ id, place = id, below }, above) =>
        svg("rect", { class: "ge-map-path", ...this.area(side, above + 1, place, place + below + 1) }));
      const line = svg("path", { class: "ge-map-mark", d: `M${x} ${top - 2}V${bottom + 1}` });
      layer.replaceChildren(...(inOrder ? [veil(x), ...outlines, line] : outlines));
    });
  }
}
