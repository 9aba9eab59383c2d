// A Run button on each cell of code, as a tablet has no Shift + Enter.

/** @param {any} panel a notebook */
export function addRunButtons(panel) {
  if (panel.hasRunButtons) return;
  panel.hasRunButtons = true;
  const addAll = () => panel.content.widgets.forEach((cell) => addButton(panel, cell));
  panel.content.model.cells.changed.connect(addAll);
  addAll();
}

/** @param {any} panel @param {any} cell */
async function addButton(panel, cell) {
  if (cell.model.type !== "code" || cell.hasRunButton) return;
  cell.hasRunButton = true;
  await cell.ready;
  const button = Object.assign(document.createElement("button"), { className: "ge-run", textContent: "▶ Run" });
  button.ariaLabel = "Run this cell";
  button.onclick = () => runCell(panel, cell);
  cell.inputArea.promptNode.after(button); // the prompt's own text is rewritten at each run
}

/** @param {any} panel @param {any} cell */
export async function runCell(panel, cell) {
  panel.content.deselectAll();
  panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
  await window.jupyterapp.commands.execute("notebook:run-cell");
}
