// What the course adds to JupyterLite's page: a notice at the top, and a bar for the student's work.
import { mendConnections, watchKernels } from "./kernels.js";
import { addRunButtons, runCell } from "./run_buttons.js";
import { mendSaving } from "./saving.js";
import { download, openFilesOffline, Work } from "./work.js";

const NARROW = 1100; // pixels, below which the list of files starts closed
const PHONE = 720; // and below which a board needs the room of the right-hand bar
const NO_FILES = "In this window, which may be a private one, Python cannot save or open your files.";

document.body.insertAdjacentHTML(
  "beforeend",
  `<div id="ge-notice" role="status" hidden>
     <span></span><progress aria-label="Loading"></progress><button></button>
     <button aria-label="Close this notice" onclick="this.parentNode.hidden = true">×</button>
   </div>
   <div id="ge-bar" role="toolbar" aria-label="Your work" hidden>
     <button data-do="home">Home</button>
     <button data-do="explain">Your work is kept in this browser only</button>
     <span role="status"></span>
     <button data-do="downloadCurrent">Download this notebook</button>
     <button data-do="downloadAll">Download my work</button>
     <button data-do="reset">Reset this lesson</button>
   </div>
   <dialog id="ge-dialog" aria-labelledby="ge-title"><form method="dialog">
     <h2 id="ge-title"></h2><div></div>
     <button value="">Close</button><button value="yes"></button>
   </form></dialog>`,
);

/** @param {string} selector @returns {any} */
const find = (selector) => document.querySelector(selector);

/**
 * Show the notice, or with no text, hide it.
 * @param {string} text
 * @param {{done?: number, label?: string, action?: () => unknown}} [more]
 */
function notify(text, { done, label, action } = {}) {
  find("#ge-notice").hidden = !text;
  find("#ge-notice span").textContent = text;
  Object.assign(find("#ge-notice progress"), { hidden: !done, value: done ?? 0 });
  Object.assign(find("#ge-notice button"), { hidden: !label, textContent: label, onclick: action });
}

/** A notice that no kernel takes back. @param {string} text @param {object} [more] as for `notify` */
function tell(text, more) {
  noticeIsFor = undefined;
  notify(text, more);
}

/**
 * Show a dialog. It resolves to true if the button labelled `agree` was pressed.
 * @param {string} title @param {string[]} paragraphs @param {string} [agree]
 */
function ask(title, paragraphs, agree = "") {
  const dialog = find("#ge-dialog");
  const paragraph = (/** @type {string} */ textContent) =>
    Object.assign(document.createElement("p"), { textContent });
  find("#ge-title").textContent = title;
  find("#ge-dialog div").replaceChildren(...paragraphs.map(paragraph));
  Object.assign(find("#ge-dialog [value=yes]"), { hidden: !agree, textContent: agree });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** @param {import("./kernels.js").News} news @param {{kernelId: string}} link */
function report(news, link) {
  const restart = {
    label: "Restart Python",
    action: () => {
      const sessions = work.open.map((widget) => widget.context.sessionContext);
      sessions.find((each) => each.session?.kernel?.id === link.kernelId)?.restartKernel();
    },
  };
  const kept = "Your notebook is kept. After a restart, run its cells again, from the first.";
  if (news.stage) {
    notify(`${news.stage}… You can read meanwhile.`, { done: news.done });
  } else if (news.failed) {
    const reload = { label: "Reload", action: () => work.save().finally(() => location.reload()) };
    notify(`Python could not start (${news.failed.slice(0, 120)}). Are you online?`, reload);
  } else if (news.crashed) {
    notify(`Python has crashed. ${kept}`, restart);
  } else if (news.unsaved) {
    const { name, bytes } = news.unsaved;
    const action = () => (download(name.split("/").pop(), bytes), notify(""));
    return tell(`${name} is not kept. ${NO_FILES}`, { label: "Download it", action });
  } else if (news.stuck) {
    notify(`Python cannot interrupt this code. ${kept}`, restart);
  } else if (link !== noticeIsFor) {
    return;
  } else {
    notify("");
  }
  noticeIsFor = link;
}

const actions = {
  home: () => work.save().then(() => location.assign("../index.html")),
  downloadAll: () => work.downloadAll(),
  downloadCurrent: () => work.downloadCurrent(),

  async explain() {
    navigator.storage?.persist?.(); // not awaited: Firefox asks the student, who may never answer
    const lasting = await navigator.storage?.persisted?.();
    const paragraphs = [
      "Your notebooks are saved every few seconds, in this browser on this device. Nothing is " +
        "sent anywhere, so your teacher cannot see them, and another device starts afresh.",
      lasting
        ? "This browser has agreed to keep them until you clear this site's data."
        : "This browser has not promised to keep them. It may clear them when space is short, " +
          "after a week or so with no visit, or when a private window closes.",
      "Download your work after each session. To carry on elsewhere, unzip it and drag the " +
        "notebooks into the list of files. To hand one in, use Download this notebook.",
    ];
    if (await ask("Where your work lives", paragraphs, "Download my work")) await work.downloadAll();
  },

  async reset() {
    const what = `${work.current.path} goes back to the site's newest edition, with no answers.`;
    const copy = "What you have now is kept beside it, as a copy.";
    if (await ask("Reset this lesson?", [what, copy], "Reset, and keep a copy")) {
      await ask("The lesson is reset", [`Your earlier work is in ${await work.reset()}.`]);
    }
  },
};

function updateBar() {
  find("[data-do=reset]").disabled = !work.isLesson;
  find("[data-do=downloadCurrent]").disabled = !work.current;
  find("#ge-bar span").textContent = work.isOutdated ? "A newer edition is out: Reset gets it." : "";
}

async function onClick(/** @type {any} */ event) {
  try {
    await actions[event.target.dataset.do]?.();
  } catch (error) {
    await ask("That did not work", [`Your work is unchanged. The cause: ${error}`]);
  }
  updateBar();
}

/** @type {object | undefined} */
let noticeIsFor;
const asked = new URLSearchParams(location.search);
watchKernels(report);
openFilesOffline();
notify("Loading the course… The first visit takes longest.", { done: 0.1 });

const course = await (await fetch("../course/course.json", { cache: "no-cache" })).json();
while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
const app = window.jupyterapp;
const work = new Work(app, course.editions);

/** Jupyter learns what is in front from the focus, which a page that is not yet painted cannot take. */
function findFront() {
  const shown = work.open.find((each) => each.isVisible);
  if (!shown || app.shell.currentWidget?.isVisible) return;
  shown.node.dispatchEvent(new FocusEvent("focus"));
  const takeKeyboard = () => shown === app.shell.currentWidget && shown.activate();
  requestAnimationFrame(() => setTimeout(takeKeyboard)); // after the first paint
}

/** Look after the document that has come to the front. */
async function onFront() {
  const context = work.current;
  updateBar();
  if (!context) return;
  for (const widget of work.open) mendSaving(widget.context, tell);
  const session = context.sessionContext;
  const mend = () => session.session?.kernel && mendConnections(session.session.kernel);
  session.kernelChanged.connect(mend);
  mend();
  const panel = app.shell.currentWidget;
  await context.ready;
  if (panel.content.model?.cells && panel.content.widgets) addRunButtons(panel);
  updateBar();
}

/** The first page's Play: run the start page's game. @param {any} panel */
async function startGame(panel) {
  await panel.context.sessionContext.ready;
  const cell = panel.content.widgets.find(({ model }) => model.type === "code" && model.sharedModel.source.includes("play("));
  if (cell) await runCell(panel, cell);
}

await app.restored;
app.shell.currentChanged.connect(onFront);
app.shell.layoutModified.connect(findFront);
if (!noticeIsFor) notify("");
find("#ge-bar").hidden = false;
find("#ge-bar").onclick = onClick;
document.addEventListener("visibilitychange", () => work.save());
addEventListener("focus", () => work.save());
// At phone width the bar has two rows.
new ResizeObserver(() => {
  document.body.style.setProperty("--ge-bar", `${find("#ge-bar").offsetHeight}px`);
  app.shell.update();
}).observe(find("#ge-bar"));
// Some browsers ask the student, so this waits until there is something to lose.
document.addEventListener("keydown", () => navigator.storage?.persist?.(), { once: true });
if (innerWidth < NARROW) app.shell.collapseLeft();
if (innerWidth < PHONE && app.shell.isSideTabBarVisible("right")) app.shell.toggleSideTabBarVisibility("right");
const needsStart = asked.has("play") || !(asked.has("path") || work.open.length);
const start = needsStart && (await app.commands.execute("docmanager:open", { path: course.start }));
findFront();
await onFront();
if (asked.has("play")) await startGame(start);
