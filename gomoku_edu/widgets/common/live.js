// Runs a View's own script on the View's own model. See View in live.py.
import { watchKernel } from "./stopped.js";

const SHIELD = "data-lm-suppress-shortcuts";

/** Jupyter must not take a plain key for "cut this cell", but Ctrl+S and Shift+Enter are its own.
 * @param {KeyboardEvent} event */
function shield({ target, key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(target instanceof Element) || !target.closest(".ge-live")) return;
  // The last key's shield is lifted here, not by a timer: on a busy page, keys overtake timers.
  for (const each of document.querySelectorAll(`.ge-live[${SHIELD}], .ge-live [${SHIELD}]`)) each.removeAttribute(SHIELD);
  if (ctrlKey || metaKey || altKey || (shiftKey && key === "Enter")) return;
  target.setAttribute(SHIELD, "true");
}

/** @param {{model: any, el: HTMLElement}} view */
async function render({ model: loader, el }) {
  const model = await loader.widget_manager.get_model(loader.get("owner"));
  const url = URL.createObjectURL(new Blob([loader.get("source")], { type: "text/javascript" }));
  const widget = (await import(url)).default;
  URL.revokeObjectURL(url);

  // Listeners are tagged with `el`, so that they all go when this view does.
  const own = {
    on: (name, listener) => model.on(name, listener, el),
    off: (name, listener) => model.off(name, listener, el),
    ...Object.fromEntries(["get", "set", "save_changes", "send"].map((f) => [f, model[f].bind(model)])),
  };
  const close = await widget.render({ model: own, el });
  const unwatch = watchKernel(model, el);
  window.addEventListener("keydown", shield, true);
  return () => {
    close?.();
    model.off(null, null, el);
    unwatch();
    window.removeEventListener("keydown", shield, true);
  };
}

export default { render };
