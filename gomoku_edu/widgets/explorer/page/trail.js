// A path too deep for its pane keeps the root and its last rows. The levels between become a trail of names.

import { classes, svg, svgButton, textWidth } from "./dom.js";
import { TEXT } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */

export const TRAIL = 38; // the height that a trail adds
export const CHIP = 20; // the height of one name in it
const LINK = 9;
const SIGNS = { max: "▲", min: "▼", chance: "●" };

/** The box and those above it, the root first. @param {Box} box @returns {Box[]} */
export const lineage = (box) => (box.parent ? [...lineage(box.parent), box] : [box]);

/**
 * The boxes that fit, and the trail that stands for the levels that do not.
 * @param {Box[]} boxes @param {Box} anchor it stays in view, and its children too if there are two rows
 * @param {number} height the room below the root @param {number} row the least height of a level
 * @returns {{boxes: Box[], trail: Box[]}}
 */
export function foldPath(boxes, anchor, height, row) {
  const rowsIn = (room) => Math.max(1, Math.floor(room / row + 0.02));
  // A call's row of children is kept free from its start, so that the picture does not jump.
  const childless = anchor.summary.leaf || (anchor.summary.counts && !boxes.some((box) => box.parent === anchor));
  const deepest = anchor.level + (childless ? 0 : 1);
  const rows = rowsIn(height - TRAIL);
  const trail = deepest > rowsIn(height) ? lineage(anchor).slice(1, Math.min(deepest - rows + 1, anchor.level)) : [];
  const last = trail.length ? trail.length + rows : rowsIn(height);
  for (const box of boxes) if (box.level === last) box.children = [];
  const under = (box) => box.level > trail.length && box.level <= last && lineage(box)[trail.length] === lineage(anchor)[trail.length];
  return { boxes: boxes.filter((box) => !box.parent || under(box)), trail };
}

/** @param {Box} box */
const nameOf = ({ summary: { role, call, move } }) => [SIGNS[role], call || move].filter(Boolean).join(" ");

/** The trail as a row of names, of which the first stands for any that do not fit. This moves its boxes there.
 * @param {Box[]} trail @param {number} room @returns {{box: Box, text: string, title: string, width: number}[]} */
export function placeTrail(trail, room) {
  const chip = (box, text, title) => ({ box, text, title, width: textWidth(text, TEXT) + 8 });
  const width = (chips) => chips.reduce((sum, each) => sum + each.width + LINK, -LINK);
  const all = trail.map((box) => chip(box, nameOf(box), nameOf(box)));
  let chips = all;
  for (let count = 1; width(chips) > room && count <= all.length; count++) {
    const names = trail.slice(0, count).map(nameOf).join(", ");
    chips = [chip(trail[count - 1], `${count} more`, names), ...all.slice(count)];
  }
  let left = -width(chips) / 2;
  for (const each of chips) {
    each.box.x = left + each.width / 2;
    left += each.width + LINK;
  }
  return chips;
}

/** @param {ReturnType<typeof placeTrail>} chips @param {number} top where the edge from the root starts @param {number} y
 * @param {(summary: any) => string} colour @param {(step: number) => void} go */
export function drawTrail(chips, top, y, colour, go) {
  if (!chips.length) return [];
  const [first, last] = [chips[0].box.x, chips.at(-1).box.x];
  return [
    svg("path", { class: "ge-edge running", d: `M0 ${top}V${y - CHIP / 2 - 6}H${first}V${y}H${last}` }),
    ...chips.map(({ box: { x, summary }, text, title, width }) => svgButton(
      { class: classes("ge-node ge-trail", colour(summary)), "data-node": summary.id, transform: `translate(${x} ${y})` },
      `On the way here: ${title}`, () => go(summary.enteredAt),
      svg("rect", { class: "ge-shape", x: -width / 2, y: -CHIP / 2, width, height: CHIP, rx: 5 }),
      svg("text", { y: 4.5 }, text),
    )),
  ];
}
