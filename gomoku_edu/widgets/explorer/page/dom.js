// Small helpers for making elements. Strings among the children become text, never markup.

export const [SMALLEST_TEXT, SMALLEST_PROJECTED] = [11.5, 16]; // pixels

/** The size that no text in this part of the explorer goes below. screen.js sets it. @param {Element} element */
export const smallestText = (element) => parseFloat(getComputedStyle(element).getPropertyValue("--ge-smallest")) || SMALLEST_TEXT;

/** @param {Element} element @param {Record<string, any>} attributes @param {any[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "click") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** @param {string} tag @param {Record<string, any>} attributes @param {...any} children @returns {any} */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, any>} attributes @param {...any} children @returns {any} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Part of a drawing that acts as a button. @param {object} look @param {string} name @param {() => void} click @param {...any} parts */
export const svgButton = (look, name, click, ...parts) =>
  svg("g", { ...look, role: "button", tabindex: 0, "aria-label": name, click }, svg("title", {}, name), parts);

/** @param {...any} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {number} count */
export const commas = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 100px Helvetica, Arial, sans-serif";

const measured = new Map();

/** @param {string | undefined} text @param {number} size */
export function textWidth(text, size) {
  if (!measured.has(text)) measured.set(text, text ? ruler.measureText(text).width / 100 : 0);
  return measured.get(text) * size;
}

/** Make a pane's text smaller until all of it shows. False means that even the smallest does not.
 * @param {HTMLElement} pane @param {number} size */
export function shrinkToFit(pane, size) {
  const smallest = smallestText(pane);
  const fitsAt = (pixels) => {
    pane.style.fontSize = `${pixels}px`;
    return pane.scrollHeight <= pane.clientHeight && pane.scrollWidth <= pane.clientWidth;
  };
  pane.style.overflow = "hidden"; // a scroll bar would take room, wrap a line, and so keep itself needed
  size = Math.max(smallest, size || 0);
  while (!fitsAt(size) && size > smallest) size = Math.max(smallest, size * 0.96);
  const fits = fitsAt(size);
  pane.style.overflow = "";
  return fits;
}
