// In a Monte Carlo search, the window's pane shows a selection: each child's two UCB terms as bars.

import { classes, html, shrinkToFit } from "./dom.js";

/**
 * @typedef {[number, string, string, number, number, string]} Row a child, its move, its wins and visits, its two terms, and their sum
 * @typedef {{title: string, rule: string, rest: string, rows: Row[], chosen: number | null}} Table
 */

/** @param {HTMLElement} pane @param {number} unit @param {Table} table
 * @param {boolean} secret the room is to work it out @param {boolean} earlier the tree has since had a visit */
export function showUcb(pane, unit, { title, rule, rest, rows, chosen }, secret, earlier) {
  const longest = Math.max(...rows.map(([, , , rate, bonus]) => rate + bonus), 1e-9);
  const bar = (kind, length) => length > 0 && html("i", { class: kind, style: `width: ${(100 * length) / longest}%` });
  const row = ([id, move, count, rate, bonus, sum]) => html(
    "div", { class: classes("ge-ucb-row", !secret && id === chosen && "chosen"), "data-child": id },
    html("b", {}, move), html("span", {}, count),
    html("span", { class: "ge-ucb-bars" }, !secret && [bar("ge-rate", rate), bar("ge-bonus", bonus)]),
    html("span", {}, secret ? "?" : sum),
  );
  const key = rule.startsWith("UCB") && html("span", {}, html("i", { class: "ge-rate" }), " win rate ", html("i", { class: "ge-bonus" }), " bonus");
  pane.replaceChildren(html(
    "div", { class: "ge-ucb" },
    html("div", { class: "ge-ucb-words" }, html("b", {}, title, earlier && ", earlier"), html("span", {}, rule)),
    rows.map(row),
    html("div", { class: "ge-ucb-words ge-size" }, html("span", {}, rest), key),
  ));
  shrinkToFit(pane, unit * 1.15);
}
