// What the bars above the panes say. While the room is asked, they do not tell how the search ends:
// a count of its nodes or of its steps would say whether there is a cutoff to come.

import { commas, counted, html } from "./dom.js";

// What two controls say and do in a depth-first search, and in a Monte Carlo one
const STRIDES = {
  over: [["Over ↓", "Step over a call (↓)"], ["Phase ↓", "Take the next phase (↓)"]],
  out: [["Out ↑", "Step out of this call (↑)"], ["Iteration ↑", "Go to the end of an iteration (↑)"]],
};

/** @param {any} page the explorer */
export function showTitle(page) {
  const { header: { sides, comparison }, predicting } = page;
  const titles = sides.map(({ name, nodes, noun }, n) => {
    const size = !predicting && html("span", { class: "ge-size" }, ` · ${counted(nodes, noun)}`);
    if (!comparison) return html("b", { title: name }, name, size);
    return html("button", { "data-side": n, title: `${name} (S)`, click: () => page.go(null, n) }, `#${n + 1}: ${name}`, size);
  });
  page.pane("title").replaceChildren(...titles);
  const told = predicting ? null : comparison;
  const only = (n) => `only #${n + 1}: ${commas(sides[n].nodes - told.shared)}`;
  const counts = told && html("span", { class: "ge-size" }, `both visited: ${commas(told.shared)} · ${only(0)} · ${only(1)}`);
  page.pane("comparison").replaceChildren(...(told ? [html("span", {}, told.text), counts] : []));
  page.pane("comparison").hidden = !told;
  page.button("difference").hidden = !told?.steps;
}

/** @param {any} page the explorer */
function showTimeline(page) {
  const { frame, side, predicting } = page;
  const end = predicting ? page.furthest[frame.side] : side.steps - 1;
  if (page.wanted === undefined) Object.assign(page.pane("timeline"), { max: end, value: frame.step });
  const step = `step ${commas(frame.step)}${predicting ? "" : ` of ${commas(end)}`}`;
  page.pane("count").textContent = side.samples ? frame.phase : step;
  page.pane("count").style.minWidth = `${side.samples || predicting ? 8 : 2 * commas(end).length + 7}ch`;
  page.pane("iteration").hidden = !side.samples?.starts.length;
  if (side.samples) Object.assign(page.pane("iteration").lastChild, { max: side.samples.starts.length, value: frame.iteration });
}

/** @param {any} page the explorer */
export function showControls(page) {
  const { frame, side, root, predicting } = page;
  showTimeline(page);
  for (const [control, ways] of Object.entries(STRIDES)) {
    const [textContent, title] = ways[side.samples ? 1 : 0];
    Object.assign(page.button(control), { textContent, title });
  }
  page.button("cutoff").hidden = predicting || ((side.neutral || !!side.samples) && !side.map.cutoffs);
  page.button("best").hidden = predicting || side.neutral || !!side.samples;
  page.button("question").hidden = !predicting;
  page.button("predict").setAttribute("aria-pressed", predicting);
  const [findings, verdict] = predicting ? [0, ""] : [side.findings, side.noFindings];
  Object.assign(page.pane("verdict"), { hidden: !verdict, title: verdict });
  Object.assign(page.button("finding"), { hidden: !findings, textContent: `! ${counted(findings, "finding")}` });
  // Not `disabled`, which would drop the keyboard's focus at the end of the search.
  for (const button of root.querySelectorAll("[data-control]")) {
    const { control } = button.dataset;
    button.setAttribute("aria-disabled", button.hidden || !((control === "question" ? "into" : control) in frame.jumps));
  }
  for (const tab of root.querySelectorAll("[data-side]")) tab.setAttribute("aria-pressed", Number(tab.dataset.side) === frame.side);
  const foreseen = side.given || (page.header.comparison && !predicting);
  root.classList.toggle("ge-starting", frame.step === 0 && !foreseen && side.nodes > 1);
}

/** @param {any} page the explorer */
export function showSpeed(page) {
  const speed = page.model.get("speed");
  const speeds = [...new Set([0.5, 1, 2, 5, 15, speed])].sort((a, b) => a - b);
  page.pane("speed").replaceChildren(...speeds.map((n) => new Option(`${n}/s`, n, false, n === speed)));
}
