// Which nodes are in view at a step, and where. A node's place never depends on the step, so
// nothing jumps: a small tree is laid out whole, and a large one shows a page of each level.

import { clamp, textWidth } from "./dom.js";

/**
 * @typedef {object} Summary One child, as data.py describes it.
 * @property {number | null} id null for a move that this search did not visit
 * @property {number} [place] where it is in the tree's outline, unless that is its id
 * @property {string} move
 * @property {string} [chance] the probability of the edge into it
 * @property {string} [name]
 * @property {string} [call] such as fib(4), in a recursion that has no board
 * @property {string} [label] its final value
 * @property {{steps: number[], labels: string[], widths: number[], longest: string}} [counts] its wins and visits, and its edge, as they grow
 * @property {string} [given] the number on a leaf of a hand-made Tree
 * @property {"max" | "min" | "chance" | null} [role]
 * @property {string | null} [player]
 * @property {boolean} [leaf]
 * @property {string | null} [reason] why it is a leaf
 * @property {number} [enteredAt]
 * @property {number | null} [valuedAt]
 * @property {number} [below] how many nodes are under it
 * @property {"here" | "below"} [finding]
 * @property {boolean} [listed]
 * @property {Summary[]} [branches] what a hand-made Tree has under a move that was not visited
 * @property {Summary} [ahead] a hand-made Tree's node, as it looks before it is visited
 * @property {string} [widest] the longest number that it holds on the way to its value, or in a hand-made Tree could hold
 * @property {boolean} [alone] the rival search did not visit it
 * @property {{label: string, step: number}} [rival]
 *
 * @typedef {object} Family One node's own record.
 * @property {Summary[]} children
 * @property {Summary[]} [spacing] what a row leaves room for, if not just its children
 * @property {number | null} listedAt
 * @property {{step: number, child: number, label: string}[]} bests
 * @property {{count: number, why: string}} [ignored]
 * @property {{step: number, why: string, setter: number[]}} [cut]
 *
 * @typedef {object} Box Something to draw. It reaches `left` and `right` of its `x`.
 * @property {"node" | "unvisited" | "page" | "ignored"} type
 * @property {Box | null} parent
 * @property {Box[]} children
 * @property {number} level
 * @property {number} left
 * @property {number} right
 * @property {number} x
 * @property {Summary} [summary]
 * @property {Family} [family]
 * @property {{to: number, later: boolean, hides: Summary[]}} [page]
 *
 * @typedef {object} View
 * @property {any} frame the current step
 * @property {any} side the header of the current trace
 * @property {Summary} root
 * @property {boolean} whole
 * @property {boolean} roomy a whole tree, with room beside each node for α and β
 * @property {(id: number) => Family | undefined} family
 * @property {(id: number) => boolean | undefined} unfolded what the user chose, if anything
 * @property {Map<number, number>} pages the pages that the user turned to
 * @property {number[]} setter the path to a node that is being pointed out
 * @property {number} room the width for a row
 */

export const SHAPE = { width: 34, height: 29 }; // drawing/shapes.py's proportions
export const VALUE_X = 14; // a value starts here, tucked in beside the point of its triangle
export const GUTTER = 68; // the room on the left for the names of the levels
export const CARD = 42; // the height of a call and its result
export const TALLY = 34; // and of wins and visits, with whose they are
export const [TEXT, RESULT_TEXT, VALUE_TEXT] = [13, 14, 15];
const [GAP, IGNORED] = [5, 68];

/** @param {boolean} comparing @param {Summary} root */
export const leastRow = (comparing, root) => (comparing ? 80 : 66) + (root.counts ? 10 : 0);

/** @param {number} levels below the root @param {boolean} comparing @param {Summary} root */
export const treeHeight = (levels, comparing, root) => levels * leastRow(comparing, root) + (comparing ? 58 : 46) + (root.call ? 16 : root.counts ? 18 : 0);

/** @param {Summary} summary */
export const isBoxed = (summary) => summary.leaf || !summary.role;

/** @param {Summary} summary */
export const boxWidth = ({ label, given, rival, id, call, counts }) =>
  counts ? Math.max(38, textWidth(counts.longest, RESULT_TEXT) + 8) : call ? Math.max(textWidth(call, TEXT), textWidth(`→ ${label}`, RESULT_TEXT)) + 10 : Math.max(27, ...[label, given, id === null ? rival?.label : ""].map((text) => textWidth(text, VALUE_TEXT) + 9));

/** @param {Summary} summary */
export const edgeText = ({ move, chance }) => [move, chance].filter(Boolean).join(" · ");

/** In a comparison, what the other search made of this node. @param {Summary} summary @param {number} side */
export function rivalNote({ id, alone, rival, label }, side) {
  if (alone) return `only #${side + 1}`;
  if (rival && id === null) return `only #${2 - side}`;
  return rival && rival.label !== label ? `#${2 - side}: ${rival.label}` : "";
}

/** A short name goes inside its shape, and any other to the left. @param {Summary} summary */
export const hasNameInside = (summary) => !isBoxed(summary) && summary.name?.length <= 2;

/** How far the shape and its name reach to the left. @param {Summary} summary */
export function nameReach(summary) {
  const name = summary.name && !hasNameInside(summary) ? textWidth(summary.name, TEXT) + 4 : 0;
  return name + (isBoxed(summary) ? boxWidth(summary) : SHAPE.width) / 2;
}

/** How far a node, with all its text, reaches to each side. @param {View} view @param {Summary} summary */
function reach(view, summary) {
  const around = Math.max(textWidth(edgeText(summary), TEXT), textWidth(rivalNote(summary, 0), TEXT) + 2) / 2;
  const bare = summary.id === null && !view.whole;
  const half = Math.max(around, (isBoxed(summary) || bare ? boxWidth(summary) : SHAPE.width) / 2);
  const window = view.roomy && view.side.windowed && !summary.leaf ? textWidth(`α ${view.side.widestBound}`, TEXT) + 15 : 0;
  const left = Math.max(half, nameReach(summary) + window);
  if (isBoxed(summary) || bare) return { left, right: half };
  const numbers = [summary.label, (summary.ahead ?? summary).widest].map((text = "") => `≥ ${text.replace(/^[≤≥] /, "")}`);
  const value = Math.max(...(summary.counts ? [`X ${summary.counts.longest}`] : numbers).map((text) => textWidth(text, VALUE_TEXT)));
  return { left, right: Math.max(half, VALUE_X + (summary.role === "chance" ? 5 : 0) + value) };
}

/** Every box in view, parents first. @param {View} view @returns {Box[]} */
export function layOut(view) {
  const root = nodeBox(view, view.root, null, reach(view, view.root));
  const levels = [[root]];
  for (let row; (row = levels.at(-1).flatMap((box) => box.children)).length; ) levels.push(row);
  if (view.whole) placeWhole(root, levels.flat(), view.room);
  else levels.slice(0, -1).forEach((level) => placeRow(level, view.frame.open));
  return levels.flat();
}

/** @param {Box[]} boxes */
export const spread = (boxes) =>
  Math.max(...boxes.map((box) => box.x + box.right)) - Math.min(...boxes.map((box) => box.x - box.left));

/** @param {View} view @param {Summary} summary @param {Box | null} parent @param {{left: number, right: number}} size */
function nodeBox(view, summary, parent, size) {
  const box = { ...newBox(summary.id === null ? "unvisited" : "node", parent, size), summary };
  if (summary.id === null) {
    const branches = (view.whole && summary.branches) || [];
    box.children = branches.map((branch) => nodeBox(view, branch, box, reach(view, branch)));
    return box;
  }
  const onPath = view.frame.open.includes(summary.id);
  const open = view.unfolded(summary.id) ?? (view.whole || onPath);
  if (open || onPath) box.family = view.family(summary.id);
  if (open && box.family?.children.length) box.children = childBoxes(view, box);
  return box;
}

/** @param {Box["type"]} type @param {Box | null} parent @param {{left: number, right: number}} size @returns {Box} */
const newBox = (type, parent, size) => ({ type, parent, ...size, children: [], level: parent ? parent.level + 1 : 0, x: 0 });

/** @param {number} width */
const centred = (width) => ({ left: width / 2, right: width / 2 });

/** @param {Summary[]} children */
const pagerWidth = (children) => Math.max(40, textWidth(`+${children.length} ›`, TEXT) + 10);

/** @param {View} view @param {Box} box @returns {Box[]} */
function childBoxes(view, box) {
  const { children, ignored, spacing = children } = box.family;
  const stub = ignored ? [newBox("ignored", box, centred(IGNORED))] : [];
  if (view.whole) return [...children.map((child) => nodeBox(view, child, box, reach(view, child))), ...stub];
  // Even spacing, which also gives away nothing about the moves to come.
  const sizes = spacing.map((child) => reach(view, child));
  const most = (side) => sizes.reduce((widest, size) => Math.max(widest, size[side]), 0);
  const size = { left: most("left"), right: most("right") };
  const [each, room] = [size.left + size.right + GAP, view.room - stub.length * (IGNORED + GAP)];
  if (children.length * each <= room) return [...children.map((child) => nodeBox(view, child, box, size)), ...stub];
  const count = Math.max(1, Math.floor((room - 2 * (pagerWidth(children) + GAP)) / each));
  return [...pageOfBoxes(view, box, count, size), ...stub];
}

/** @param {View} view @param {Box} box @param {number} count @param {{left: number, right: number}} size */
function pageOfBoxes(view, box, count, size) {
  const { children } = box.family;
  const { open, step } = view.frame;
  const find = (ids) => children.findIndex((child) => ids.includes(child.id));
  const latest = view.side.samples ? -1 : children.findLastIndex((child) => child.enteredAt <= step);
  const kept = children.findLastIndex((child) => view.unfolded(child.id));
  const choices = [find(view.setter), find(open), open.includes(box.summary.id) ? latest : kept, 0];
  const page = view.pages.get(box.summary.id) ?? Math.floor(choices.find((n) => n >= 0) / count);
  const [start, end] = [page * count, (page + 1) * count];
  const stub = (hides, to, later) => ({ ...newBox("page", box, centred(pagerWidth(children))), page: { to, later, hides } });
  return [
    stub(children.slice(0, start), page - 1, false),
    ...children.slice(start, end).map((child) => nodeBox(view, child, box, size)),
    stub(children.slice(end), page + 1, true),
  ];
}

/** Each node goes above the middle of its children, as far left as its level allows. Then it all spreads out, if there is room.
 * @param {Box} root @param {Box[]} boxes @param {number} room */
function placeWhole(root, boxes, room = 0) {
  const free = []; // for each level, where the next box may begin
  const shift = (box, by) => {
    box.x += by;
    for (const child of box.children) shift(child, by);
    free[box.level] = box.x + box.right + GAP + (box === box.parent?.children.at(-1) ? 10 : 0);
  };
  const place = (box) => {
    box.children.forEach(place);
    const least = (free[box.level] ?? 0) + box.left;
    box.x = box.children.length ? (box.children[0].x + box.children.at(-1).x) / 2 : least;
    shift(box, Math.max(0, least - box.x));
  };
  place(root);
  const stretch = clamp((room - 12) / spread(boxes), 1, 1.9);
  for (const box of boxes) box.x *= stretch;
  shift(root, -Math.min(...boxes.map((box) => box.x - box.left)) - spread(boxes) / 2);
}

/**
 * Put the families of one level side by side, with the one on the search's path in the middle.
 * @param {Box[]} parents @param {number[]} open
 */
function placeRow(parents, open) {
  const families = parents.filter((box) => box.children.length);
  let next = 0;
  for (const family of families) {
    for (const child of family.children) {
      child.x = next + child.left;
      next = child.x + child.right + GAP;
    }
    next += 4 * GAP;
  }
  const onPath = families.find((box) => open.includes(box.summary.id));
  const middle = (onPath ? [onPath] : families).flatMap((box) => box.children);
  const [first, last] = [middle[0], middle.at(-1)];
  const shift = (first.x - first.left + last.x + last.right) / 2;
  for (const family of families) for (const child of family.children) child.x -= shift;
}
