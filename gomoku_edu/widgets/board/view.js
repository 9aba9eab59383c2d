// Shows the SVG that Python drew, and reports which cell or move was chosen.

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {Record<string, string>} */
const STEPS = { ArrowLeft: "Back", ArrowUp: "Back", ArrowRight: "Next", ArrowDown: "Next", Home: "First", End: "Last" };

const COVER = ".ge-covers :is(.ge-explorer, .ge-board)";

/** Once that part of the panel appears, focus it and bring it on screen, unless the user is elsewhere.
 * @param {HTMLElement} el @param {string} selector */
function takeKeyboard(el, selector, tries = 300) {
  const { activeElement, body } = document;
  const panel = el.closest(".ge-panel");
  if (!panel || !(activeElement === body || panel.contains(activeElement))) return;
  const part = [...panel.querySelectorAll(selector)].find((each) => each.clientHeight);
  if (!part) return void (tries && setTimeout(() => takeKeyboard(el, selector, tries - 1), 50));
  part.focus({ preventScroll: true });
  setTimeout(() => panel.scrollIntoView({ block: "nearest" }), 100); // when it has its full height
}

/** @param {{name: string, note?: string, shade?: number, mark?: string, span?: number[]}} move */
function moveButton({ name, note = "", shade = 0, mark = "", span }) {
  const button = Object.assign(document.createElement("button"), { name, textContent: name });
  if (note) button.append(" ", Object.assign(document.createElement("small"), { textContent: note }));
  button.style.setProperty("--ge-shade", `${100 * shade}%`);
  button.dataset.mark = mark;
  if (span) button.style.cssText += `--ge-left: ${span[0]}%; --ge-width: ${span[1]}%`;
  return button;
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  const keys = model.get("steps") ? "step back and on" : "go to a cell, and Enter chooses it";
  el.innerHTML = `
    <div class="ge ge-board" tabindex="0" role="application" aria-label="Board. The arrow keys ${keys}.">
      <div></div><div class="ge-unseen" aria-live="polite"></div>
    </div><div class="ge ge-moves" role="group" aria-label="Moves"></div>`;
  const [board, moves] = /** @type {HTMLElement[]} */ ([...el.children]);
  const [picture, spoken] = board.children;
  let cursor = [-1, -1];
  let pressed = false;
  let drawn = "";
  let isNew = true;
  /** @type {Element | undefined} */
  let watched;

  /** @param {number[]} place @returns {SVGElement | null} */
  const cellAt = ([row, col]) => picture.querySelector(`[data-row="${row}"][data-col="${col}"]`);

  /** @param {SVGElement | null} cell */
  function moveCursor(cell) {
    if (!cell) return;
    picture.querySelector(".ge-cursor")?.classList.remove("ge-cursor");
    cell.classList.add("ge-cursor");
    cursor = [Number(cell.dataset.row), Number(cell.dataset.col)];
    const worth = picture.querySelector(`[data-place="${cursor}"]`)?.dataset.worth;
    spoken.textContent = `${cell.dataset.cell}, ${cell.dataset.stone || worth || "empty"}`;
  }

  /** @param {SVGElement | null} cell */
  function choose(cell) {
    moveCursor(cell);
    if (cell) model.send({ cell: cursor });
  }

  function draw() {
    const wanted = model.get("svg") + JSON.stringify(model.get("buttons"));
    if (pressed || wanted === drawn) return; // a click is lost if its target is replaced midway
    drawn = wanted;
    picture.innerHTML = model.get("svg");
    const cells = picture.querySelectorAll("[data-cell]");
    moveCursor(cellAt(cursor) ?? cells[Math.floor(cells.length / 2)]);
    const focused = [...moves.children].indexOf(document.activeElement);
    moves.replaceChildren(...model.get("buttons").map(moveButton));
    moves.classList.toggle("ge-under", model.get("buttons").some(({ span }) => span));
    moves.style.setProperty("--ge-across", `${picture.querySelector("svg")?.getAttribute("width")}px`);
    if (focused >= 0) (moves.children[focused] ?? moves.lastElementChild ?? board).focus();
  }

  function measure() {
    if (!el.clientWidth || !el.closest(".ge-stage")) return;
    if (model.get("steps")) el.closest(".ge-stage").tabIndex = -1; // a click anywhere gives it the keys
    // A new board that begins on the screen is shown whole, until the user does something.
    const { top } = el.getBoundingClientRect();
    if (isNew && top > 0 && top < innerHeight - 100) el.scrollIntoView({ block: "nearest" });
    const room = Math.round(el.clientWidth) - 6; // the board's margins
    const part = el.closest(".ge-stage").children[2];
    if (!part) return void setTimeout(measure, 50); // widgets appear one by one
    if (!watched) resizing.observe((watched = part));
    const extra = [part.clientWidth, parseInt(getComputedStyle(part).getPropertyValue("--ge-picture"))];
    const changes = [room - model.get("room"), ...extra.map((size, n) => size - model.get("extra")[n])];
    if (changes.every((change) => Math.abs(change) < 3)) return;
    model.set("room", room);
    model.set("extra", extra);
    model.save_changes();
  }

  const release = () => pressed && setTimeout(() => ((pressed = false), draw()));
  const closing = new AbortController();
  const { signal } = closing;
  el.addEventListener("pointerdown", () => (pressed = true), { signal });
  for (const act of ["pointerdown", "keydown", "wheel"]) {
    window.addEventListener(act, () => (isNew = false), { signal, capture: true, passive: true });
  }
  for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
    window.addEventListener(end, release, { signal, capture: true });
  }
  // The second click of a double click has a `detail` of 2, and is no second move.
  board.addEventListener("click", ({ detail, target }) => detail < 2 && choose(target.closest("[data-cell]")));
  moves.addEventListener("click", ({ detail, target }) => {
    const button = target.closest("button");
    if (button && detail < 2) model.send({ button: [[...moves.children].indexOf(button), button.name] });
  });
  board.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) moveCursor(cellAt([cursor[0] + arrow[0], cursor[1] + arrow[1]]));
    else if (event.key === "Enter" || event.key === " ") choose(cellAt(cursor));
    else return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab would move to another cell
  });
  /** The keys step from anywhere on the stage, but a menu and the slider have their own use for them.
   * @param {KeyboardEvent} event */
  function step(event) {
    const { key, target } = event;
    if (!STEPS[key] || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!el.closest(".ge-stage")?.contains(target) || target.closest("select, [role=slider]")) return;
    model.send({ step: STEPS[key] });
    event.preventDefault();
    event.stopPropagation();
  }

  if (model.get("steps")) window.addEventListener("keydown", step, { signal, capture: true });
  const resizing = new ResizeObserver(measure);
  resizing.observe(el);
  model.on("change:svg change:buttons", draw);
  model.on("msg:custom", ({ covered }) => takeKeyboard(el, covered ? COVER : ".ge-stage .ge-board"));
  draw();
  return () => (closing.abort(), resizing.disconnect());
}

export default { render };
