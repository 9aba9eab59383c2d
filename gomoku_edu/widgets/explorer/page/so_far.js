// While the room is asked, the tree is laid out and drawn from these copies of its records.
// They leave out what the search has yet to find, so no label, tooltip or gap can give it away.

import { isBoxed } from "./layout.js";

/** @typedef {import("./layout.js").Summary} Summary @typedef {import("./layout.js").Family} Family */

const USUAL_NODE = { id: 0, role: "max", label: "−00" }; // a row leaves room for one, so that it seldom has to spread

/** A node that has been entered. @param {Summary} summary @param {number} step @returns {Summary} */
export function nodeSoFar({ alone, rival, ...summary }, step) {
  if ((summary.valuedAt ?? Infinity) <= step && !summary.counts) return summary;
  const { below, finding, label, ...begun } = summary;
  return { ...begun, label: isBoxed(summary) ? "?" : label }; // a box is as wide as its label
}

/** A move yet to come looks the same whether or not it will be tried. @param {Summary} summary @returns {Summary} */
function moveToCome({ alone, rival, ...summary }) {
  const { id, move, chance, ahead } = summary;
  return id === null ? summary : { id: null, listed: true, move, chance, ...ahead };
}

/** @param {Family | undefined} family @param {number} step @param {boolean} given the tree was made by hand, so all of it is known
 * @returns {Family | undefined} */
export function familySoFar(family, step, given) {
  if (!family) return family;
  const cut = family.cut?.step <= step ? family.cut : undefined;
  const listed = given || (family.listedAt ?? cut?.step) <= step;
  const toCome = (child) => (listed && (child.id !== null || child.listed) ? [moveToCome(child)] : []);
  const children = family.children.flatMap((child) => (child.enteredAt <= step ? [nodeSoFar(child, step)] : toCome(child)));
  return { ...family, cut, children, spacing: listed ? [...children, USUAL_NODE] : children };
}
