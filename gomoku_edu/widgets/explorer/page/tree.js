// Drawing the boxes as they stand at a step.

import { clamp, classes, commas, svg, svgButton, textWidth } from "./dom.js";
import { CARD, GUTTER, SHAPE, TALLY, TEXT, VALUE_TEXT, VALUE_X, boxWidth, edgeText, hasNameInside, isBoxed, leastRow, nameReach, rivalNote, treeHeight } from "./layout.js";
import { CHIP, TRAIL, drawTrail, lineage, placeTrail } from "./trail.js";

/** @typedef {import("./layout.js").Box} Box */

const EDGES = ["cut", "waiting", "plain", "best", "running"];
const HALF = SHAPE.height / 2;
const ABOVE = HALF + 19; // an edge ends here, above the name of its move
const NOTE = 15; // the height of a comparison's note, under a node

/** How far a node reaches above and below its middle. @param {any} summary */
const half = (summary) => (summary?.call ? CARD / 2 : summary?.counts && isBoxed(summary) ? TALLY / 2 : HALF);

/** A sampled node's label, and the width of its edge, at a step. @param {any} summary @param {number} step */
function countAt({ counts: { steps, labels, widths } }, step) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return { label: labels[low - 1] ?? "0/0", width: widths[low - 1] ?? 1 };
}

/** The class that colours a node: its player's, or else MAX blue and MIN orange. @param {{role?: string, player?: string}} node */
export const colourOf = ({ role, player }) =>
  role === "chance" ? "chance" : ["X", "O"].includes(player) ? player : { max: "X", min: "O" }[role] ?? "plain";

/** Draws one step of the tree. `act` is told what the user clicks. */
export class TreeDrawing {
  /** @param {any} view a View, with the pane's `height`, and what the page shows @param {any} act */
  constructor(view, act) {
    Object.assign(this, { view, act, step: view.frame.step });
    const { comparing, side, height } = view;
    const shared = (height - treeHeight(0, comparing, side.root)) / Math.max(side.levels, 1);
    this.rowHeight = clamp(shared, leastRow(comparing, side.root), view.whole ? 118 : 96);
    this.top = (side.root.call ? 31 : 24) + Math.max(0, ((shared - this.rowHeight) * side.levels) / 2);
    this.foresees = comparing; // a comparison shows both outcomes from the start
    this.skipped = 0; // the levels that a trail stands for
  }

  /** Make way for a trail, and draw it. @param {Box[]} trail */
  trail(trail) {
    this.skipped = trail.length;
    const top = this.top + half(this.view.root) + (rivalNote(this.view.root, 0) ? NOTE : 0);
    return drawTrail(placeTrail(trail, this.view.room), top, this.y({ level: 1 }), colourOf, this.act.go);
  }

  /** @param {{level: number}} box */
  y({ level }) {
    const { top, rowHeight, skipped } = this;
    if (!level || !skipped) return top + level * rowHeight;
    return level > skipped ? top + TRAIL + (level - skipped) * rowHeight : top + TRAIL + rowHeight - 55;
  }

  /** A box appears when its move is listed, or when it is entered. @param {Box} box */
  shows(box) {
    if (box.page?.hides.length === 0) return false;
    if (!box.parent || this.foresees || (this.view.whole && this.view.side.given)) return true;
    const { listedAt, cut } = box.parent.family;
    if (this.view.side.samples && listedAt === null) return box.type === "ignored" || this.members(box).some((child) => child.enteredAt <= this.step);
    return (listedAt ?? this.members(box)[0]?.enteredAt ?? cut?.step ?? box.parent.summary.valuedAt ?? Infinity) <= this.step;
  }

  /** @param {Box} box */
  best(box) {
    return box.summary.id === this.view.secret ? undefined : box.family?.bests.findLast((best) => best.step <= this.step);
  }

  /** The moves that a box stands for. @param {Box} box */
  members(box) {
    return box.page?.hides ?? (box.summary ? [box.summary] : []);
  }

  /** The cutoff that left this box out, once it has happened. @param {Box} box @returns {any} */
  cutOf(box) {
    if (box.parent?.type === "unvisited") return this.cutOf(box.parent);
    const [members, cut] = [this.members(box), box.parent?.family.cut];
    const skipped = members.length > 0 && members.every((child) => child.listed);
    return skipped && (this.foresees || cut?.step <= this.step) && cut;
  }

  /** Is the box on the best line so far? @param {Box} box @returns {boolean} */
  isBest(box) {
    if (!box.parent) return true;
    const chosen = this.members(box).some((child) => child.id === this.best(box.parent)?.child);
    const parentRunning = (box.parent.summary.valuedAt ?? Infinity) >= this.step;
    return chosen && (parentRunning || this.isBest(box.parent));
  }

  /** @param {Box} box @returns {string} one of EDGES */
  edgeKind(box) {
    if (this.cutOf(box)) return "cut";
    if (!this.members(box).some((child) => child.enteredAt <= this.step)) return "waiting";
    if (this.members(box).some(({ id }) => this.view.calls.has(id))) return "running";
    return this.isBest(box) ? "best" : "plain";
  }

  /** The edges, with the ones that matter on top. @param {Box[]} boxes */
  edges(boxes) {
    const kinds = boxes.filter((box) => box.parent).map((box) => [box, this.edgeKind(box)]);
    kinds.sort(([, a], [, b]) => EDGES.indexOf(a) - EDGES.indexOf(b));
    return kinds.flatMap(([box, kind]) => this.edge(box, kind));
  }

  /** A fan of many straight edges would be a blur, so wide rows hang from a bar. @param {Box} box @param {string} kind */
  edge(box, kind) {
    const { parent } = box;
    const foot = parent.level && parent.level <= this.skipped ? CHIP / 2 : half(parent.summary) + (rivalNote(parent.summary, 0) ? NOTE : 0);
    const [x1, y1, x2] = [parent.x, this.y(parent) + foot, box.x];
    const y2 = this.y(box) - (box.summary && edgeText(box.summary) ? ABOVE : half(box.summary));
    const route = this.view.whole ? `L${x2} ${y2}` : `V${this.bar(parent)}H${x2}V${y2}`;
    const widths = this.members(box).filter((child) => child.counts).map((child) => countAt(child, this.step).width);
    const style = widths.length ? `stroke-width: ${Math.max(...widths, kind === "running" ? 2 : 1)}; stroke-linecap: butt` : undefined;
    const line = svg("path", { class: `ge-edge ${kind}`, d: `M${x1} ${y1}${route}`, style });
    if (kind !== "cut" || parent.type === "unvisited") return [line];
    const [x, y] = this.view.whole ? [x2 + (x1 - x2) * 0.3, y2 + (y1 - y2) * 0.3] : [x2, this.bar(parent) + 5];
    return [line, svg("path", { class: "ge-cut-mark", d: `M${x - 6} ${y}l12 -4m0 4.5l-12 4` })];
  }

  /** The height of the bar that a node's children hang from. @param {Box} box */
  bar(box) {
    const below = this.y({ level: box.level + 1 });
    if (box.summary.call) return below - this.rowHeight / 2 + (this.view.comparing ? 8 : 0);
    return below - ABOVE - clamp(this.rowHeight - 72, 7, 12);
  }

  /** @param {Box} box */
  box(box) {
    const { summary } = box;
    const faint = !(summary?.enteredAt <= this.step) && "faint";
    const chance = summary?.chance && svg("tspan", { class: "ge-chance" }, `${summary.move ? " · " : ""}${summary.chance}`);
    const note = summary && rivalNote(summary, this.view.frame.side);
    return svg(
      "g", { transform: `translate(${box.x} ${this.y(box)})` },
      this[box.type](box),
      box.parent && summary && svg("text", { class: classes("ge-move", faint), y: summary.counts ? -TALLY / 2 - 4.5 : -HALF - 6 }, summary.move, chance),
      note && svg("text", { class: "ge-rival", y: half(summary) + 13 }, note),
    );
  }

  /** @param {Box} box */
  node(box) {
    const { summary } = box;
    const { frame, setter, secret } = this.view;
    const entered = summary.enteredAt <= this.step;
    const known = (summary.valuedAt ?? Infinity) <= this.step || (this.foresees && !entered);
    const counted = summary.counts && entered && countAt(summary, this.step).label;
    const label = counted || (known ? summary.label : summary.given ?? (entered ? this.best(box)?.label || "?" : ""));
    const drawn = entered || known ? summary : this.unseen(summary);
    const states = [drawn.leaf && !counted ? "leaf" : colourOf(drawn), known && summary.reason, !entered && "waiting", !known && !counted && "unsettled"];
    const name = `${summary.call || summary.move || "root"}: ${label || "not tried yet"}${counted ? ` for ${summary.player}` : ""}${summary.finding === "here" ? ". It breaks a rule" : ""}`;
    const halo = (kind) => shape(drawn, boxWidth(drawn), { class: kind });
    return [
      summary.id === (secret ?? frame.node) && halo("ge-here"),
      summary.id === (setter.at(-1) ?? frame.setter.at(-1)) && halo("ge-setter"),
      svgButton(
        { class: classes("ge-node", ...states, summary.id === secret && "secret"), "data-node": summary.id, "data-role": drawn.role ?? "" },
        name, () => this.act.go(known ? summary.valuedAt ?? summary.enteredAt : summary.enteredAt),
        counted ? tally(drawn, label) : figure(drawn, drawn.counts ? "" : label), drawn.counts && given(drawn),
      ),
      entered && (summary.below ?? !summary.leaf) > 0 && (!counted || summary.counts.steps[1] <= this.step) && this.foldButton(box),
      entered && summary.finding && findingMark(drawn, summary.finding),
    ];
  }

  /** A move yet to come gives nothing away, unless the tree was made by hand. @param {any} summary */
  unseen(summary) {
    return this.view.whole && this.view.side.given ? summary : { leaf: true };
  }

  /** @param {Box} box */
  foldButton(box) {
    const open = box.children.length > 0;
    const { id, move, call, below } = box.summary;
    const [x, y] = rivalNote(box.summary, 0) ? [-(call ? boxWidth(box.summary) : SHAPE.width - 2) / 2, box.summary.role === "max" ? -7 : 7] : [0, half(box.summary) + 4];
    return svgButton(
      { class: classes("ge-fold", open && "open"), "data-fold": id, transform: `translate(${x} ${y})` },
      `${open ? "Fold" : "Unfold"} ${call || move || "the root"}${below ? ` (${commas(below)} below)` : ""}`,
      () => this.act.fold(id, !open),
      svg("circle", { r: 6 }),
      svg("path", { d: open ? "M-3 0h6" : "M-3 0h6M0 -3v6" }),
    );
  }

  /** @param {Box} box */
  unvisited(box) {
    const { summary } = box;
    const [cut, rival] = [this.cutOf(box), this.foresees ? summary.rival : undefined];
    const look = { class: classes("ge-node", cut ? "cut" : "waiting", rival && "ghost"), "data-cut": cut ? summary.move : undefined };
    const click = () => (cut ? this.act.explain(cut.why, cut.setter) : rival && this.act.switch(rival.step));
    const state = cut ? this.view.side.skipped : rival ? "only in the other search" : "not tried yet";
    const drawn = { ...this.unseen(summary), id: null, rival };
    return svgButton(look, `${summary.move}: ${state}`, click, figure(drawn, drawn.given ?? rival?.label));
  }

  /** @param {Box} box */
  page(box) {
    const { to, later } = box.page;
    const hides = box.page.hides.filter((child) => !child.counts || child.enteredAt <= this.step);
    const look = { class: "ge-node page", "data-page": later ? "later" : "earlier" };
    const text = svg("text", { y: 4.5 }, later ? `+${hides.length} ›` : `‹ +${hides.length}`);
    const name = `Show ${hides.length} ${later ? "later" : "earlier"} ${this.view.side.root.call ? "calls" : "moves"}`;
    return svgButton(look, name, () => this.act.turn(box.parent.summary.id, to), shape({}, 2 * box.left), text);
  }

  /** @param {Box} box */
  ignored(box) {
    const { count, why } = box.parent.family.ignored;
    const lines = [svg("text", { y: -2 }, `${count} not`), svg("text", { y: 12 }, "considered")];
    return svgButton({ class: "ge-node ignored" }, `${count} not considered`, () => this.act.explain(why, []), shape({}, 2 * box.left), lines);
  }

  /** α and β, on each call that is running. One that this step changed is lit. @param {Box[]} boxes */
  windows(boxes) {
    return boxes.flatMap((box) => {
      const call = box.type === "node" && !box.summary.leaf && this.view.calls.get(box.summary.id);
      if (!call?.window || call.hidden) return [];
      const texts = call.window.map(([text], n) => `${"αβ"[n]} ${text}`);
      return [this.pill(box, call, texts)];
    });
  }

  /** Beside the node in a small tree. In a crowded row, under it. @param {Box} box @param {any} call @param {string[]} texts */
  pill(box, call, texts) {
    const stacked = this.view.roomy;
    const widths = texts.map((text) => textWidth(text, TEXT));
    const [width, height] = stacked ? [Math.max(...widths) + 10, 31] : [widths[0] + widths[1] + 17, 17];
    const below = half(box.summary) + 1 + (this.view.comparing ? NOTE : 0); // clear of its neighbours' notes too
    const edge = this.view.room / 2;
    const centred = Math.abs(box.x) > edge ? box.x - width / 2 : clamp(box.x - width / 2, -edge, edge - width);
    const [x, y] = stacked ? [box.x - nameReach(box.summary) - width - 5, this.y(box) - 18] : [centred, this.y(box) + below];
    const look = { class: classes("ge-bounds", call.closed && "closed"), "data-bounds": box.summary.id };
    const place = (n) => (stacked ? { x: 5, y: 13 + 14 * n } : { x: 5 + n * (widths[0] + 7), y: 13 });
    return svg("g", { ...look, transform: `translate(${x} ${y})` },
      svg("rect", { width, height, rx: 6 }),
      texts.map((text, n) => svg("text", { ...place(n), class: call.moved?.[n] ? "moved" : undefined }, text)));
  }

  /** Whose turn each level is, where all of its nodes agree. @param {Box[]} boxes */
  levelNames(boxes) {
    const nodes = boxes.filter((box) => box.type === "node" || (this.view.predicting && box.summary?.role));
    return [...new Set(nodes.map((box) => box.level))].map((level) => {
      const row = nodes.filter((box) => box.level === level).map((box) => box.summary);
      const going = row.filter((node) => node.reason !== "finished" && !(node.leaf && !node.reason));
      const shared = (key) => (going.every((node) => node[key] === going[0][key]) ? going[0]?.[key] : null);
      const [role, player] = [shared("role"), shared("player")];
      const over = row.every((node) => node.reason === "finished") && !this.view.side.given;
      const view = row[0].player ? `${row[0].player}'s view` : "own view";
      const turn = role !== "chance" && (this.view.side.negamax ? view : player && `${player} to move`);
      const lines = [[role?.toUpperCase(), ""], [over ? "game over" : turn, "faint"]].filter(([text]) => text);
      return svg(
        "g", { class: `ge-level ${colourOf({ role, player })}`, transform: `translate(6 ${this.y({ level })})` },
        lines.map(([text, kind], n) => {
          const squeezed = textWidth(text, TEXT) > GUTTER ? GUTTER - 8 : undefined;
          return svg("text", { y: 12 + 14 * n - 7 * lines.length, class: kind, textLength: squeezed, lengthAdjust: "spacingAndGlyphs" }, text);
        }),
      );
    });
  }

  /** What each node on the path has just gained. They appear one by one, from the bottom up. @param {Box} leaf @param {boolean} moving */
  gains(leaf, moving) {
    const { gains } = this.view.frame;
    const tokens = [];
    for (const box of lineage(leaf).filter(({ level }) => !level || level > this.skipped)) {
      const width = textWidth(gains[box.level], TEXT) + 8;
      const at = (each) => `translate(${each.x + boxWidth(each.summary) / 2 + width / 2 - 8}px, ${this.y(each) + TALLY / 2 + 4}px)`;
      const token = svg("g", { class: "ge-gain", style: `transform: ${at(box)}` },
        svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 }), svg("text", { y: 4.5 }, gains[box.level]));
      const from = box.children.find((child) => this.view.calls.has(child.summary?.id)) ?? box;
      const timing = { duration: 260, delay: 260 * (leaf.level - box.level), fill: "backwards" };
      if (moving && !matchMedia("(prefers-reduced-motion)").matches) token.animate([{ transform: at(from), opacity: 0 }, { opacity: 1, offset: 0.1 }], timing);
      tokens.push(token);
    }
    return tokens;
  }

  /** A returned value travels up its edge. @param {Box} box */
  flow(box) {
    const { label } = box.summary;
    const token = svg("g", { class: "ge-flow" }, shape({}, textWidth(label, VALUE_TEXT) + 9), svg("text", { y: 5 }, label));
    const at = (each) => `translate(${each.x}px, ${this.y(each)}px)`;
    const moves = [box, box.parent, box.parent].map((each, n) => ({
      transform: at(each), opacity: n < 2 ? 1 : 0, offset: [0, 0.8, 1][n],
    }));
    if (!matchMedia("(prefers-reduced-motion)").matches) token.animate(moves, 650);
    return token;
  }
}

/** As in drawing/shapes.py: MAX points up, MIN down, chance is a circle, and the rest are boxes.
 * @param {any} summary @param {number} width of a box @param {object} [look] */
function shape(summary, width, look = { class: "ge-shape" }) {
  if (summary.call) return svg("rect", { ...look, x: -width / 2, y: -CARD / 2, width, height: CARD, rx: 6 });
  if (summary.counts && isBoxed(summary)) return svg("rect", { ...look, x: -width / 2, y: -TALLY / 2, width, height: TALLY, rx: 6 });
  if (isBoxed(summary)) return svg("rect", { ...look, x: -width / 2, y: -13, width, height: 26, rx: summary.reason === "estimated" ? 13 : 6 });
  if (summary.role === "chance") return svg("circle", { ...look, r: HALF });
  const [side, point] = [SHAPE.width / 2, summary.role === "max" ? -HALF : HALF];
  return svg("polygon", { ...look, points: `0,${point} ${side},${-point} ${-side},${-point}` });
}

/** A shape, its name and its value. Only a box has room for the value inside. @param {any} summary @param {string} [label] */
function figure(summary, label) {
  if (summary.call) return card(summary, label);
  const { role, name } = summary;
  const width = Math.max(boxWidth(summary), textWidth(label, VALUE_TEXT) + 9);
  const boxed = isBoxed(summary);
  const inside = hasNameInside(summary);
  const namePlace = inside ? { y: { max: 11, min: -1.5 }[role] ?? 4.5 } : { x: -(boxed ? width : SHAPE.width) / 2 - 4, y: 4.5 };
  const valuePlace = boxed ? { y: 5.3 } : { x: VALUE_X + (role === "chance" ? 5 : 0), y: { max: 0, min: 12 }[role] ?? 1 };
  return [
    shape(summary, width),
    name && svg("text", { class: classes("ge-name", !inside && "outside"), ...namePlace }, name),
    label && svg("text", { class: classes("ge-value", !boxed && "beside"), ...valuePlace }, label),
  ];
}

/** A sampled node: its wins over its visits, and whose wins they are. @param {any} summary @param {string} label */
function tally(summary, label) {
  if (!isBoxed(summary)) return figure(summary, `${summary.player} ${label}`);
  return [figure(summary, ""), svg("text", { class: "ge-value result", y: -2 }, label), svg("text", { class: "ge-owner", y: 12 }, `for ${summary.player}`)];
}

/** A hand-made Tree's number goes under a sampled leaf. @param {any} summary */
const given = (summary) => summary.given && svg("text", { class: "ge-value", y: TALLY / 2 + 15 }, summary.given);

/** As in drawing/trees/nodes.py: the call on a tinted band, and its result. @param {any} summary @param {string} label */
function card(summary, label) {
  const width = boxWidth(summary);
  const [left, top] = [-width / 2 + 0.7, -CARD / 2 + 0.7];
  return [
    shape(summary, width),
    svg("path", { class: "ge-band", d: `M${left} 0V${top + 5}q0 -5 5 -5H${-left - 5}q5 0 5 5V0z` }),
    svg("text", { y: -6 }, summary.call),
    svg("text", { class: classes("ge-value result", ["?", "None"].includes(label) && "faint"), y: 15 }, `→ ${label}`),
  ];
}

/** @param {any} summary @param {string} where "here", or somewhere "below" */
function findingMark(summary, where) {
  const [x, y] = isBoxed(summary) ? [-boxWidth(summary) / 2, -10] : [-14, summary.role === "min" ? 9 : -7];
  return svg("g", { class: `ge-finding ${where}`, transform: `translate(${x} ${y})` }, svg("circle", { r: 7.5 }), svg("text", { y: 4.7 }, "!"));
}
