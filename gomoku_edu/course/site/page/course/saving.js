// Saving a document that another tab, or Python, may have saved meanwhile. Both changes are kept,
// and nothing is asked: JupyterLab's own question takes the focus, and the next space overwrites.

const NOTE = "Your other tab had this version of the cell above. Keep what you need, and delete this cell.";

/** The local date and time, fit for a file's name. */
export function stamp() {
  return new Date().toLocaleString("sv").replaceAll(":", "-");
}

/** @param {string} path @param {string} whose */
export function nameOfCopy(path, whose) {
  return path.replace(/(\.[^./]*)?$/, ` (${whose}, ${stamp()})$1`);
}

/**
 * Make every document save in this way.
 * @param {any} context of any document @param {(text: string) => void} tell
 */
export function mendSaving(context, tell) {
  // `base` is the content as it was last loaded or saved here.
  context.ready.then(() => (context.base ??= context.model.cells ? context.model.toJSON() : context.model.toString()));
  const shared = Object.getPrototypeOf(context);
  if (shared.catchUp) return;
  const { save, _updateContentsModel: update } = shared;

  shared._updateContentsModel = function (/** @type {any} */ file) {
    if (file.content != null) this.base = file.content;
    update.call(this, file);
  };
  /** Take in what was saved elsewhere, and then do `next`, with no other save in between. */
  shared.catchUp = function (next = () => {}) {
    const work = () => takeChanges(this, tell).then(next);
    const alone = () => navigator.locks?.request(`gomoku-save:${this.path}`, work) ?? work();
    return (this.saving = (this.saving ?? this.ready).then(alone, alone));
  };
  shared.save = function () {
    return this.catchUp(() => save.call(this));
  };
}

const asLoaded = (/** @type {string} */ text) => text.replace(/\r\n?/g, "\n");

/** @param {any} context @param {(text: string) => void} tell */
async function takeChanges(context, tell) {
  const { contents } = context._manager;
  const stored = await contents.get(context.path, { content: false }).catch(() => null);
  if (!stored || stored.last_modified === context.contentsModel.last_modified) return;
  const file = await contents.get(context.path, { content: true, format: context._factory.fileFormat });
  if (context.model.cells) {
    if (mergeCells(context.model.sharedModel, context.base, file.content)) {
      tell("You changed the same cell in two tabs. Both versions are kept, one below the other.");
    }
  } else if (asLoaded(context.base) === context.model.toString()) {
    context.model.fromString(asLoaded(file.content));
    context.model.dirty = false;
  } else if (![context.base, context.model.toString()].includes(file.content)) {
    const copy = nameOfCopy(context.path, "other version");
    await contents.save(copy, { type: file.type, format: file.format, content: file.content });
    tell(`${context.path} was changed elsewhere too. That version is kept as ${copy}.`);
  }
  context._updateContentsModel(file);
}

/**
 * Repeat in our notebook what was done to `base` to make `theirs`. Was a cell changed in both?
 * @param {any} ours the open notebook @param {any} base @param {any} theirs
 */
function mergeCells(ours, base, theirs) {
  const textOf = (/** @type {any} */ cell) => cell && [cell.source].flat().join("");
  const byId = (/** @type {any[]} */ cells, /** @type {any} */ { id }) => cells.find((each) => id && each.id === id);
  // An old notebook has no ids, or each tab has made up its own. Then cells are known by their text.
  const twinIn = (/** @type {any[]} */ cells, /** @type {any} */ cell) =>
    byId(cells, cell) ?? cells.find((each) => !byId(theirs.cells, each) && textOf(each) === textOf(cell));
  let clashed = false;
  let next = 0; // where a new cell of theirs belongs
  for (const cell of theirs.cells) {
    const mine = twinIn(ours.cells, cell);
    const [text, before] = [textOf(cell), textOf(twinIn(base.cells, cell))];
    if (mine) next = ours.cells.indexOf(mine) + 1;
    if (text === before || text === textOf(mine)) continue;
    if (!mine) ours.insertCell(next++, cell);
    else if (textOf(mine) === before) mine.setSource(text);
    else {
      clashed = true;
      ours.insertCell(next++, { cell_type: "raw", source: `${NOTE}\n\n${text}` }); // so it is never run
    }
  }
  for (const cell of base.cells) {
    const mine = byId(ours.cells, cell);
    const isGone = !byId(theirs.cells, cell) && !theirs.cells.some((each) => textOf(each) === textOf(cell));
    if (isGone && mine && textOf(mine) === textOf(cell)) ours.deleteCell(ours.cells.indexOf(mine));
  }
  for (const [key, value] of Object.entries(theirs.metadata ?? {})) {
    if (JSON.stringify(value) !== JSON.stringify(base.metadata?.[key])) ours.setMetadata(key, value);
  }
  return clashed;
}
