// The explorer's markup, and its keys.

import { PANES } from "./screen.js";

const pane = (name, inside = "", more = "") =>
  `<div class="ge-pane" hidden><div data-pane="${name}" role="group" aria-label="${PANES[name]}" ${more}>${inside}</div></div>`;

const TREE = `
  <svg><g class="ge-world"></g><rect class="ge-gutter" height="100%"/><g class="ge-levels"></g></svg>
  <span class="ge-zoom">
    <button data-action="smaller" aria-label="Zoom out" title="Zoom out (-)">−</button>
    <button data-action="larger" aria-label="Zoom in" title="Zoom in (+)">+</button>
    <button data-action="reset" aria-label="Reset" title="Reset the zoom and the folds (0)">↺</button>
  </span>`;

export const SHELL = `
<div class="ge ge-explorer mathjax_ignore" tabindex="0" role="group" aria-label="Explorer">
  <div class="ge-bar">
    <span data-pane="title"></span>
    <span data-pane="folded" role="group" aria-label="Panes that have no room" hidden></span>
    <button data-control="finding" title="Go to the next step that breaks a rule of minimax (M)" hidden></button>
    <span class="ge-size" data-pane="verdict" hidden>No broken rule found</span>
    <span class="ge-views">
      <button data-action="predict" title="Stop before each outcome, and ask for it (P)">Ask the room</button>
      <button data-action="menu" aria-expanded="false" title="Hide or enlarge a pane">Panes ▾</button>
      <button data-action="full" aria-pressed="false" title="Full screen (F)">Full screen</button>
      <span data-pane="menu" role="group" aria-label="Panes" hidden></span>
    </span>
  </div>
  <div class="ge-bar">
    <button data-control="back" title="Step back (←)">← Back</button>
    <button data-control="into" title="Step into (→)" class="primary">Step →</button>
    <button data-control="over" title="Step over a call (↓)">Over ↓</button>
    <button data-control="out" title="Step out of this call (↑)">Out ↑</button>
    <button data-control="cutoff" title="Next cutoff (C)">Next cutoff</button>
    <button data-control="best" title="Next new best move (B)">Next best</button>
    <button data-control="question" title="Next question (N)" hidden>Next question</button>
    <button data-action="play" title="Play or pause (Space)">Play</button>
    <select data-pane="speed" aria-label="Speed"></select>
    <button data-action="difference" title="Go to where the two part (D)" hidden>First difference</button>
    <label data-pane="iteration" hidden>Iteration <input type="number" min="1" title="Type a number to go there"></label>
    <span class="ge-timeline">
      <input data-pane="timeline" type="range" min="0" aria-label="Timeline" title="Timeline (Home, End)">
      <span data-pane="count"></span>
    </span>
  </div>
  <div data-pane="comparison" hidden></div>
  <div data-pane="message" role="alert" hidden></div>
  <div class="ge-said">
    <div data-pane="sentence" aria-live="polite"></div>
    <span data-pane="choices" role="group" aria-label="Answers"></span>
  </div>
  <div class="ge-panes">
    ${pane("tree", TREE)}${pane("board")}${pane("window")}${pane("map")}
    ${pane("source", "", 'tabindex="0"')}${pane("stack", "", 'tabindex="0"')}
  </div>
</div>`;

/** @type {Record<string, string>} */
const KEYS = {
  arrowleft: "back", arrowright: "into", arrowdown: "over", arrowup: "out", home: "start", end: "end",
  " ": "play", c: "cutoff", b: "best", n: "question", m: "finding", d: "difference", s: "switch",
  p: "predict", f: "full", "+": "larger", "=": "larger", "-": "smaller", 0: "reset", escape: "escape",
};

/** Wherever the focus is inside the explorer, its keys do the same. @param {any} page */
export function listenToKeys(page) {
  const { root } = page;
  const refocus = () => root.focus({ preventScroll: true });
  root.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || (shiftKey && key === "Enter")) return;
    if (target.matches("[type=number]")) return event.stopPropagation(); // it takes digits and arrows
    const digit = Object.keys(PANES)[/^Digit/.test(event.code) ? event.code.slice(5) - 1 : -1];
    // A control that was reached with Tab keeps the keys that work it.
    const pressing = key === "Enter" || key === " ";
    const browsing = target.matches("select") && !page.pointed && (pressing || /Up|Down/.test(key));
    if (browsing) return event.stopPropagation();
    if (pressing && target.matches("button, [role=button], [type=checkbox]")) {
      target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    } else if (key === "Escape" && !page.canEscape()) return;
    else if (KEYS[key.toLowerCase()]) page.run(KEYS[key.toLowerCase()]);
    else if (digit) page.screen[shiftKey ? "enlarge" : "toggle"](digit);
    else return void (key === "Tab" && (page.pointed = false));
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab would act on the key too
  });
  // After a click, Space must play, and not press the same button again.
  root.addEventListener("pointerdown", () => (page.pointed = true));
  root.addEventListener("click", ({ target, detail }) => detail && !target.closest("select, [data-pane=iteration]") && refocus());
  root.addEventListener("change", () => page.pointed && refocus());
}
