// The window pane: α and β on a number line, which closes at a cutoff.

import { clamp, classes, smallestText, svg, textWidth } from "./dom.js";

/** @typedef {[string, number]} Point a number's text, and the number; an infinite one is ±1e300 */

const isFinite = (number) => Math.abs(number) < 1e300;

/** Where each number goes: the finite ones share the middle. @param {number[]} numbers @param {number} width @param {number} margin */
function numberLine(numbers, width, margin) {
  const finite = numbers.filter(isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  return (number) => {
    if (!isFinite(number)) return number < 0 ? margin : width - margin;
    return width * (0.24 + 0.52 * (high > low ? (number - low) / (high - low) : 0.5));
  };
}

/**
 * @param {HTMLElement} pane @param {number} unit
 * @param {{window?: Point[], closed?: boolean, hidden?: boolean, value?: Point, where: string}} call
 * @param {number[]} scale other numbers to leave room for, so that the line holds still
 */
export function showWindow(pane, unit, { window, closed, hidden, value, where }, scale) {
  const { clientWidth: width, clientHeight: height } = pane;
  const smallest = smallestText(pane);
  const size = clamp(Math.min(height / 4.9, width / 15), smallest, unit * 3);
  const small = Math.max(smallest, Math.min(size * 0.85, unit * 1.2));
  const y = Math.min(height - size * 1.7, height / 2 + size * 0.9);
  const known = window && !hidden;
  const x = numberLine([...scale, ...(known ? window : []).map(([, n]) => n), ...(value ? [value[1]] : [])], width, size * 1.3);
  if (!pane.querySelector("svg")) pane.replaceChildren(svg("svg", { role: "img" }, svg("path", { class: "ge-axis" }), svg("rect", { class: "ge-open" }), svg("g", {})));
  const [axis, band, marks] = pane.firstChild.children;
  axis.setAttribute("d", `M${x(-Infinity)} ${y}H${x(Infinity)}`);
  const [from, to] = known ? window.map(([, number]) => x(number)) : [width / 2, width / 2];
  // The band stays on the page, so that it is seen to close.
  const shut = value && from < to ? clamp(x(value[1]), from, to) : (from + to) / 2;
  const place = { x: closed ? shut : from, y: y - size * 0.35, width: closed ? 0 : Math.max(0, to - from), height: size * 0.7 };
  for (const [name, pixels] of Object.entries(place)) band.setAttribute(name, pixels);

  const state = hidden ? "?" : !window ? "this call has none" : closed ? `${whyClosed(window, value)}: closed` : "open";
  const title = [`Window ${where}`, "Window"].find((text) => textWidth(text + state, small) + 24 < width);
  const text = (kind, words, left, top, fontSize, anchor) =>
    svg("text", { class: kind, x: left, y: top, "font-size": fontSize, "text-anchor": anchor }, words);
  const below = y + size * 0.45 + small;
  const valueX = value && known && x(value[1]);
  const valueReach = valueX && textWidth(`value ${value[0]}`, small) / 2;
  const clear = (end) => !valueX || Math.abs(valueX - x(end)) > valueReach + small * 1.2;
  marks.replaceChildren(...[
    text("faint", title, 6, small * 1.15, small, "start"),
    text(closed ? "closed" : "faint", state, width - 6, small * 1.15, small, "end"),
    [[-Infinity, "−∞"], [Infinity, "+∞"]].map(([end, name]) => clear(end) && text("faint", name, x(end), below, small, "middle")),
    known && bounds(window, [from, to], closed, width, size).map(([words, at, left], n) => [
      svg("path", { class: classes("ge-bound", closed && "closed"), d: `M${at + size * (n ? -0.3 : 0.3)} ${y - size * 0.55}H${at}v${size * 1.1}h${size * (n ? -0.3 : 0.3)}` }),
      text(classes("ge-bound", closed && "closed"), words, left, y - size * 0.85, size, "start"),
    ]),
    valueX && [
      svg("circle", { class: "ge-dot", cx: valueX, cy: y, r: size * 0.24 }),
      text("", `value ${value[0]}`, clamp(valueX, valueReach + 4, width - valueReach - 4), below, small, "middle"),
    ],
  ].flat(2).filter(Boolean));
  pane.firstChild.setAttribute("aria-label", known ? `α is ${window[0][0]} and β is ${window[1][0]}: ${state}` : "No window is shown");
}

/** @param {Point[]} window @param {Point} [value] */
function whyClosed([[, alpha], [, beta]], value) {
  if (alpha >= beta) return alpha > beta ? "α > β" : "α = β";
  return value?.[1] <= alpha ? "value ≤ α" : "value ≥ β";
}

/** The labels of α and β, each near its mark and clear of the other.
 * @param {Point[]} window @param {number[]} places @param {boolean} closed @param {number} width @param {number} size */
function bounds(window, places, closed, width, size) {
  const words = window.map(([text], n) => `${"αβ"[n]} ${text}`);
  const [first, second] = closed && places[0] > places[1] ? [1, 0] : [0, 1];
  const widths = words.map((text) => textWidth(text, size));
  const gap = size * 0.7;
  const lefts = places.map((at, n) => at - widths[n] / 2);
  const overlap = Math.max(0, lefts[first] + widths[first] + gap - lefts[second]);
  lefts[first] = clamp(lefts[first] - overlap / 2, 4, width - 4 - widths[0] - widths[1] - gap);
  lefts[second] = clamp(lefts[second] + overlap / 2, lefts[first] + widths[first] + gap, width - 4 - widths[second]);
  return words.map((text, n) => [text, places[n], lefts[n]]);
}
