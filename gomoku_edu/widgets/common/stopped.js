// A panel that Python can no longer hear says so, and switches its controls off.
import { revive } from "./revive.js";

const DEAD =
  "This panel has stopped, because Python was shut down or restarted. " +
  "To start it afresh, run the notebook from its first cell down to this one.";
const CUT_OFF =
  "This panel has lost its connection to Python, and will go on if that comes back. " +
  "If Jupyter was closed, start it again and reload this page.";

/** @param {Element} el @returns {Element} */
function outermostPanel(el) {
  const around = el.parentElement?.closest(".ge-live");
  return around ? outermostPanel(around) : el;
}

/**
 * Put a banner at the top of the panel, or with no text, take it away.
 * @param {Element} el @param {string} text @param {(event: Event) => unknown} [onclick] for its button
 */
function showBanner(el, text, onclick) {
  const panel = outermostPanel(el);
  if (panel.querySelector(".ge-dead")) return; // there is no way back from that
  panel.querySelector(".ge-cut-off")?.remove();
  for (const part of panel.children) part.toggleAttribute("inert", Boolean(text));
  if (!text) return;
  if (panel.contains(document.fullscreenElement)) document.exitFullscreen();
  const banner = Object.assign(document.createElement("div"), { role: "alert", innerHTML: `<span>${text}</span>` });
  banner.className = `ge ge-error ge-stopped ${text === DEAD ? "ge-dead" : "ge-cut-off"}`;
  if (onclick && el.closest(".jp-Cell")) {
    const button = Object.assign(document.createElement("button"), { className: "jp-mod-styled jp-mod-accept", onclick });
    button.append("Bring it back to life");
    banner.prepend(button);
  }
  panel.prepend(banner);
}

/**
 * Keep the banner true. It returns a function that ends the watch.
 * @param {any} model @param {Element} el
 */
export function watchKernel(model, el) {
  const manager = model.widget_manager;
  const { kernel } = manager;
  let hasCrashed = false;
  const die = () => showBanner(el, DEAD, manager.context && onClick); // only JupyterLab has a context
  model.on("comm_live_update", () => model.comm_live || die(), el);
  // A panel may be dead before it is drawn, as when its state was saved in the notebook.
  const appearing = new IntersectionObserver(() => el.isConnected && !(manager.kernel && model.comm_live) && die());
  if (manager.context) appearing.observe(el);

  async function onClick(/** @type {Event} */ event) {
    if (hasCrashed && manager.kernel === kernel) await manager.context.sessionContext.restartKernel();
    revive(event);
  }
  /** Python may have been restarted unseen: from another tab, or while we were cut off. */
  async function askPython() {
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    if (reply?.content.status === "ok" && !reply.content.comms[model.model_id]) die();
  }
  function onStatus(/** @type {unknown} */ _, /** @type {string} */ status) {
    hasCrashed = status === "dead";
    if (/restarting|dead/.test(status)) die();
    else if (status === "starting") askPython();
  }
  function onConnection() {
    if (kernel.isDisposed) return die();
    const isConnected = kernel.connectionStatus === "connected";
    showBanner(el, isConnected ? "" : CUT_OFF);
    if (isConnected) askPython();
  }
  const slots = [
    [kernel?.disposed, die],
    [kernel?.statusChanged, onStatus],
    // The new Python may say "starting" before anyone listens, but the old one says goodbye.
    [kernel?.iopubMessage, (_, { header, content }) => header.msg_type === "shutdown_reply" && content.restart && die()],
    [kernel?.connectionStatusChanged, onConnection],
  ]; // Colab and Notebook 6 have none of these
  for (const [signal, slot] of slots) signal?.connect(slot);
  return () => {
    appearing.disconnect();
    for (const [signal, slot] of slots) signal?.disconnect(slot);
  };
}
