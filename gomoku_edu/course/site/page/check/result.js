// The right-hand side: the report or the explorer, and the buttons that choose between them.
import { sandboxed } from "./sandbox.js";

/**
 * @typedef {object} Answer What check_page.py says of a program.
 * @property {string} headline
 * @property {"passed" | "failed" | "untested"} verdict
 * @property {string} report a page, or ""
 * @property {string | null} explorer a page
 * @property {string} file
 * @property {number | null} line
 * @property {boolean} isExact or else the line only begins the function at fault
 * @property {string} suggested a call
 */

const VIEWS = { report: "Report", explorer: "Explorer" };
const find = (/** @type {string} */ id) => document.getElementById(id);

/** Show an answer, or with none, the help. @param {Answer} [answer] */
export function showResult(answer) {
  const views = Object.keys(VIEWS).filter((view) => answer?.[view]);
  find("help").hidden = views.length > 0;
  find("frames").hidden = find("views").hidden = !views.length;
  find("frames").className = "";
  find("frames").replaceChildren();
  /** @type {Record<string, HTMLElement>} */
  const frames = {};

  /** A frame is made when it is first shown, as the explorer measures its room. */
  function show(/** @type {string} */ chosen) {
    frames[chosen] ??= find("frames").appendChild(sandboxed(String(answer[chosen]), VIEWS[chosen]));
    for (const view of views) {
      find(`show-${view}`).ariaPressed = String(view === chosen);
      if (frames[view]) frames[view].hidden = view !== chosen;
    }
    requestAnimationFrame(() => find("result").scrollIntoView()); // on a phone, it is below the editor
  }

  for (const view of Object.keys(VIEWS)) {
    Object.assign(find(`show-${view}`), { hidden: views.length < 2, onclick: () => show(view) });
  }
  Object.assign(find("show-line"), { hidden: !answer?.line, textContent: `Go to line ${Number(answer?.line)}` });
  find("use-call").hidden = !answer?.suggested;
  if (views.length) show(views[0]);
}

/** The result is of a program that has changed since. */
export function dimResult() {
  find("frames").className = "stale";
  find("show-line").hidden = true;
}
