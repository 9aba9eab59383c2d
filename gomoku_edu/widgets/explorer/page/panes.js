// The plainer panes: the board, the call stack, the source and the sentence.

import { clamp, classes, html, shrinkToFit, smallestText, svg } from "./dom.js";
import { colourOf } from "./tree.js";

const SYMBOLS = { max: "▲ MAX", min: "▼ MIN", chance: "● CHANCE" };
const COORDINATE = 12; // the size of a row's or a column's name, as drawing/grids.py draws it
const TOKENS = /("[^"]*"|'[^']*'|#.*|\b(?:def|return|if|elif|else|for|in|while|break|continue|and|or|not|is|lambda)\b)/;

/**
 * The position, with the moves still to try, or the lines that made its estimate.
 * @param {HTMLElement} pane @param {any} family @param {any} summary @param {any} frame @param {any} side @param {number} unit
 */
export function showBoard(pane, family, summary, frame, side, unit) {
  const { picture, text, estimate, children, listedAt, cut, caption } = { ...family, ...frame.playout };
  if (!picture) {
    pane.replaceChildren(html("pre", {}, text || "This position is not known."), html("div", { class: "ge-captions" }, caption));
    return void shrinkToFit(pane, unit * 1.3);
  }
  const estimated = estimate && summary.valuedAt <= frame.step;
  const waiting = listedAt <= frame.step && !side.samples ? children.filter((child) => child.at && !(child.enteredAt <= frame.step)) : [];
  const gone = cut?.step <= frame.step;
  const left = waiting.length && `${gone ? "○" : "●"} ${waiting.length} ${gone ? side.skipped : "still to try"}`;
  const captions = estimated ? estimate.captions : [left, caption].filter(Boolean);
  const smallest = smallestText(pane);
  const size = clamp(pane.clientWidth / 22, smallest, unit * 0.9);
  pane.style.fontSize = `${size}px`;
  const { rows, cols, captions: lines = 0 } = side.board ?? {};
  pane.classList.toggle("wide", lines > 0 && pane.clientWidth - (pane.clientHeight * cols) / rows > 4.5 * size);
  // SVG from drawing/canvas.py, which escapes all text
  pane.innerHTML = [...picture.under, ...(estimated ? estimate.lines : []), ...picture.over].join("");
  const drawing = pane.firstElementChild;
  drawing.setAttribute("aria-label", picture.description);
  drawing.append(...waiting.map(({ at: [cx, cy, r] }) => svg("circle", { cx, cy, r, class: gone ? "ge-cut" : "ge-waiting" })));
  const room = { style: `min-height: ${lines * 1.2}em`, title: estimated ? "Winnable lines × their weight" : undefined };
  pane.append(html("div", { class: "ge-captions", ...room }, captions.map((caption) => html("div", {}, caption))));
  keepReadable(drawing, smallest);
}

/** A board shrinks to fit, but its text must not. Its margins grow to hold the larger coordinates.
 * @param {SVGSVGElement} drawing @param {number} smallest */
function keepReadable(drawing, smallest) {
  const { width, height } = drawing.viewBox.baseVal;
  const fitting = (room, length) => Math.min(room / length, Math.max(room - smallest, 1) / (length - COORDINATE));
  const size = smallest / Math.min(fitting(drawing.clientWidth, width), fitting(drawing.clientHeight, height));
  const more = Math.max(0, size - COORDINATE);
  drawing.setAttribute("viewBox", `${-more} 0 ${width + more} ${height + more}`);
  for (const label of drawing.querySelectorAll("text")) {
    const [x, y, own] = ["x", "y", "font-size"].map((name) => Number(label.getAttribute(name)));
    if (own < size) label.setAttribute("font-size", size * 1.005);
    if (x <= 1.5 * COORDINATE) label.setAttribute("x", x - more / 2);
    if (y >= height - COORDINATE) label.setAttribute("y", y + more * 0.8);
  }
}

/** @param {HTMLElement} pane @param {any[]} calls @param {any} frame */
export function showStack(pane, calls, frame) {
  const rows = calls.flatMap((call) => call.frames.map(([name, variables]) => ({ call, name, variables })));
  const named = new Set(rows.map((row) => row.name)).size > 1;
  pane.replaceChildren(...rows.map(({ call, name, variables }, n) => {
    const { summary, hidden } = call;
    const innermost = n === rows.length - 1;
    const who = [SYMBOLS[summary.role], summary.role !== "chance" && summary.player].filter(Boolean).join(" ");
    return html(
      "div", { class: classes("ge-call", innermost && "current"), "data-frame": n, title: name },
      who && html("b", { class: `ge-who ${colourOf(summary)}` }, `${who} `),
      html("b", {}, summary.call ? `${summary.call} ` : summary.id ? `after ${summary.move} ` : "root "),
      named && !summary.call && html("code", {}, `${name} `),
      variables.map(([variable, text]) => html(
        "span", { class: classes("ge-variable", innermost && frame.changed.includes(variable) && "changed") },
        `${variable} `, html("b", {}, hidden ? "?" : text), " ",
      )),
    );
  }));
  // The text only ever shrinks, so that it does not flicker between sizes.
  shrinkToFit(pane, parseFloat(pane.style.fontSize));
  pane.scrollTop = pane.scrollHeight;
}

/** @param {string} line */
const highlighted = (line) =>
  line.split(TOKENS).map((part, n) => (n % 2 && !/^["']/.test(part) ? html("span", { class: part[0] === "#" ? "comment" : "keyword" }, part) : part));

/** @param {HTMLElement} pane @param {any} frame @param {any} side @param {number} size @param {boolean} resized */
export function showSource(pane, frame, side, size, resized) {
  const source = side.sources[frame.source];
  const key = `${frame.side}:${frame.source}`;
  if (resized || pane.dataset.shown !== key) {
    pane.dataset.shown = key;
    const lines = (source?.lines ?? []).map((text, n) => html(
      "div", { class: "ge-source-line", "data-line": source.first_line + n,
        style: `--indent: ${text.search(/\S|$/) + 4}ch` },
      highlighted(text),
    ));
    pane.style.setProperty("--digits", `${String(source?.first_line + lines.length).length}ch`);
    pane.replaceChildren(...(lines.length ? lines : [html("div", { class: "ge-size" }, "The code is not shown.")]));
    const longest = Math.max(...(source?.lines ?? []).map((text) => text.length + 6));
    size = clamp(pane.clientWidth / (longest * 0.61), size * 0.8, size); // rather smaller than wrapped
    // A function too long to show whole has to scroll anyway, so it may as well be readable.
    if (!shrinkToFit(pane, size)) pane.style.fontSize = `${clamp(pane.clientHeight / 27, smallestText(pane), size)}px`;
  }
  const flawed = frame.findings.map((finding) => finding.line);
  for (const line of pane.children) {
    line.classList.toggle("current", Number(line.dataset.line) === frame.line);
    line.classList.toggle("flawed", flawed.includes(Number(line.dataset.line)));
  }
  reveal(pane, pane.querySelector(".flawed") ?? pane.querySelector(".current"));
}

/** Scroll a pane, and never the page, to show a line. @param {HTMLElement} pane @param {HTMLElement | null} line */
function reveal(pane, line) {
  if (!line) return;
  const top = line.offsetTop - pane.scrollTop;
  if (top < 8 || top + line.offsetHeight > pane.clientHeight - 8) {
    pane.scrollTop = line.offsetTop - (pane.clientHeight - line.offsetHeight) / 2;
  }
}

/** The question that this step has, if predict mode wants it. @param {any} frame @param {boolean | string} predict */
export const questionAt = ({ questions = {} }, predict) =>
  predict === true ? questions.cutoffs ?? questions.returns ?? questions.selections : questions[predict];

/**
 * The sentence about a step. In predict mode it is a question first, and then the answer.
 * @param {any} page the explorer @param {any} question the one that is being asked
 * @param {string} [aside] what to say instead, about something that was clicked
 */
export function showWords(page, question, aside) {
  const { answer, findings, sentence } = page.frame;
  const [pane, choices] = [page.pane("sentence"), page.pane("choices")];
  const guessed = answer && page.guess !== undefined;
  const right = guessed && page.guess === answer.right;
  const verdict = guessed && html("b", { class: right ? "right" : "wrong" }, right ? "✓ Right. " : `✗ Not “${page.guess}”. `);
  const flaws = question || aside ? [] : findings.map((finding) => html("b", { class: "wrong" }, ` ${finding.sentence}`));
  const words = aside ?? question?.text ?? answer?.reason ?? sentence;
  pane.replaceChildren(html("span", {}, !aside && verdict, words, flaws));
  pane.parentElement.className = classes("ge-said", question && "asking", flaws.length && "flawed");

  const choose = (choice) => () => page.reveal(choice);
  if (choices.contains(document.activeElement)) page.root.focus({ preventScroll: true });
  choices.replaceChildren(...(question ? [
    ...question.choices.map((choice) => html("button", { click: choose(choice) }, choice)),
    html("button", { class: "primary", title: "Reveal the answer (→)", click: choose(undefined) }, "Reveal"),
  ] : []));
  shrinkToFit(pane, page.screen.unit * 1.25);
}
