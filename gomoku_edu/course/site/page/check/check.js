// The page: its controls, and what each does to the program and to the result.
import { Editor } from "./editor.js";
import { Draft, keptPrograms, linkedProgram, linkTo, MOST_BYTES, oneFile, withFiles } from "./programs.js";
import { Python } from "./python.js";
import { dimResult, showResult } from "./result.js";

const EXAMPLES = {
  "tic-tac-toe": ["Tic-tac-toe, with a bug", ""],
  "connect-four": ["Connect Four in NumPy, with a bug", ""],
  nim: ["Nim, with no bug", "best_take(7)"],
  fibonacci: ["Fibonacci, for Draw the tree", "fib(5)"],
};

/** @param {string} id @returns {any} */
const find = (id) => document.getElementById(id);
const python = new Python();
const editor = new Editor(find("editor"), (text) => edit({ files: { ...draft.program.files, [shown]: text } }));
let draft = Draft.restore();
let shown = ""; // the name of the file in the editor
let lastKind = "check"; // which Enter in the Call box repeats
/** @type {AbortController | undefined} */
let running;
/** @type {import("./result.js").Answer | undefined} */
let answer;

/** @param {string} text @param {string} [state] */
function say(text, state = "") {
  find("status").textContent = text;
  find("status").dataset.state = state;
}

/** @param {string} text @param {string} [link] */
function notify(text, link = "") {
  find("notice").hidden = !text;
  find("notice").firstChild.textContent = text;
  Object.assign(find("notice").lastChild, { hidden: !link, value: link });
}

/** @param {boolean} isEdited */
function keep(isEdited) {
  try {
    const { id } = draft;
    draft.keep(isEdited);
    if (draft.id !== id) listPrograms();
  } catch {
    notify("This browser cannot keep your text, so a reload would lose it. Copy it somewhere safe.");
  }
}

/** @param {Partial<import("./programs.js").Program>} change */
function edit(change) {
  draft.program = { ...draft.program, ...change };
  forgetLink();
  notify("");
  keep(true);
  if (!answer) return;
  answer = undefined;
  queueMicrotask(() => editor.unmark()); // CodeMirror is still telling of its own change
  dimResult();
  if (!running) say("You have made a change since this result. Check again.");
}

/** Or a reload would bring back the link's program. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname);
}

/** @param {Draft} opened @param {boolean} [isNew] is it the student's own, and not yet kept? */
function open(opened, isNew = false) {
  running?.abort();
  if (answer) say("Ready.", "ready");
  [draft, answer] = [opened, undefined];
  const { files, main, call } = draft.program;
  const names = Object.keys(files);
  const tab = (/** @type {string} */ name) =>
    Object.assign(document.createElement("button"), { textContent: name, onclick: () => showFile(name) });
  find("several").hidden = names.length < 2;
  find("files").replaceChildren(...names.map(tab));
  find("main").replaceChildren(...names.map((name) => new Option(name, name, false, name === main)));
  find("call").value = call;
  showFile(main);
  showResult();
  notify("");
  keep(isNew);
  listPrograms();
}

/** @param {string} name */
function showFile(name) {
  shown = name;
  editor.show(draft.program.files[name]);
  for (const tab of find("files").children) tab.ariaPressed = String(tab.textContent === name);
  if (answer?.line && answer.file === name) editor.mark(answer.line, answer.isExact ? "marked" : "suspect");
}

function showLine() {
  if (!(answer?.line > 0 && Object.hasOwn(draft.program.files, answer.file))) return;
  if (answer.file !== shown) showFile(answer.file);
  else editor.mark(answer.line, answer.isExact ? "marked" : "suspect");
}

function listPrograms() {
  const group = (/** @type {string} */ label, /** @type {Node[]} */ options) => {
    const made = Object.assign(document.createElement("optgroup"), { label, hidden: !options.length });
    made.append(...options);
    return made;
  };
  const own = keptPrograms().map(({ id, time, program }) => {
    const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    return new Option(`${program.main}, ${program.files[program.main].split("\n").length} lines, ${when}`, id);
  });
  const examples = Object.entries(EXAMPLES).map(([name, [title]]) => new Option(title, name));
  const first = [new Option("Examples…", ""), new Option("A new, empty program", "new")];
  find("programs").replaceChildren(...first, group("Examples", examples), group("Your programs", own));
  find("programs").value = own.some(({ value }) => value === draft.id) ? draft.id : "";
}

/** @param {string} choice from the list of programs */
async function choose(choice) {
  const kept = keptPrograms().find(({ id }) => id === choice);
  let program = kept?.program ?? oneFile("");
  if (choice in EXAMPLES) {
    const response = await fetch(`examples/${choice}.txt`).catch(() => null);
    if (!response?.ok) return notify("That example could not be downloaded. Go online, and try again.");
    program = oneFile(await response.text(), EXAMPLES[choice][1]);
  }
  forgetLink();
  open(new Draft(program, kept?.id, kept?.time));
  find("programs").value = choice; // so that the arrow keys go on from it
}

/** What Python answers, or nothing if it was stopped or failed. @param {object} job @param {string} doing */
async function ask(job, doing) {
  running?.abort();
  const mine = (running = new AbortController());
  find("stop").disabled = false;
  say(doing, "busy");
  try {
    return await python.run(job, (text) => text && say(text, "busy"), mine.signal);
  } catch (error) {
    if (running === mine) say(mine.signal.aborted ? "Stopped." : error.message, "stopped");
  } finally {
    if (running === mine) [running, find("stop").disabled] = [undefined, true];
  }
}

/** @param {"check" | "tree"} kind */
async function run(kind) {
  const { program } = draft;
  if (!program.files[program.main].trim()) return say("Paste a program first, or choose an example.", "ready");
  lastKind = kind;
  editor.unmark();
  dimResult();
  const result = await ask({ kind, ...program }, "Starting Python…");
  if (!result) return;
  showResult((answer = result));
  const file = Object.keys(program.files).length > 1 ? ` of ${result.file}` : "";
  const place = result.isExact ? `Look at line ${result.line}${file}.` : `Look at the function on line ${result.line}${file}.`;
  say(`${result.headline} ${result.line ? place : ""}`, kind === "tree" && result.explorer ? "drawn" : result.verdict);
  if (program === draft.program) showLine();
  else edit({}); // it was changed meanwhile, so the line may be another by now
}

/** @param {File[]} dropped */
async function openFiles(dropped) {
  if (dropped.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    return notify("That is over 2 MB. Give only the program's .py files.");
  }
  const hex = (/** @type {ArrayBuffer} */ buffer) =>
    Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const files = await Promise.all(dropped.map(async (file) => [file.name, hex(await file.arrayBuffer())])).catch(() => null);
  if (!files) return notify("A folder cannot be opened here. Give the files that are inside it.");
  const read = await ask({ kind: "read", files }, "Reading…");
  if (!read) return;
  const texts = read.filter((each) => !each.problem);
  if (texts.length) {
    forgetLink();
    open(new Draft(withFiles(draft.program, Object.fromEntries(texts.map((it) => [it.name, it.text])))), true);
  }
  say("Ready.", "ready");
  if (texts.length < read.length) notify(read.find((each) => each.problem).problem);
}

async function share() {
  try {
    const link = linkTo(draft.program);
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    notify(`${copied ? "The link is copied" : "Copy this link"}. It holds the program itself, so whoever has it can read your code.`, link);
    find("notice").lastChild.select();
  } catch (error) {
    notify(error.message);
  }
}

function openLink() {
  try {
    const program = linkedProgram();
    if (!program) return;
    open(new Draft(program));
    notify("This program came from a link. Nothing runs until you press Check, and it cannot reach your own work.");
  } catch (error) {
    notify(error.message);
  }
}

find("check").onclick = () => run("check");
find("tree").onclick = () => run("tree");
find("stop").onclick = () => (running?.abort(), find("check").focus());
find("open").onclick = () => find("picker").click();
find("picker").onchange = ({ target }) => (openFiles([...target.files]), (target.value = ""));
find("share").onclick = share;
find("try").onclick = () => choose("tic-tac-toe").then(() => run("check"));
find("programs").onchange = ({ target }) => target.value && choose(target.value);
find("main").onchange = ({ target }) => edit({ main: target.value });
find("call").oninput = ({ target }) => edit({ call: target.value });
find("show-line").onclick = () => (showLine(), editor.view.focus(), find("editor").scrollIntoView({ block: "nearest" }));
find("use-call").onclick = () => {
  edit({ call: (find("call").value = String(answer?.suggested ?? find("call").value)) });
  find("call").focus();
};
addEventListener("keydown", (event) => {
  const inCall = event.target === find("call") && !event.shiftKey;
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || inCall)) return;
  event.preventDefault();
  run(inCall ? lastKind : "check");
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (/** @type {any} */ event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") openFiles([...event.dataTransfer.files]);
  });
}
addEventListener("hashchange", openLink);
addEventListener("storage", listPrograms);

open(draft);
openLink();
python.prepare().then(
  () => running || find("status").dataset.state || say("Ready.", "ready"),
  (error) => say(error.message, "stopped"),
);
