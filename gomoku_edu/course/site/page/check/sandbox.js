// A program may be a stranger's, from a link. So it runs, and what it returns is shown, only in
// frames that have an origin of their own and no network: they cannot reach this site's storage.

const OFFLINE = `<meta http-equiv="Content-Security-Policy"
  content="default-src blob: data: 'unsafe-inline' 'unsafe-eval'; frame-src 'none'">`;

// The frame's whole job. Python runs in its worker, so that this page stays live.
const STARTER = `<script>onmessage = ({ source, data, ports }) => {
  if (source !== parent) return;
  const worker = new Worker("data:text/javascript," + encodeURIComponent(data), { type: "module" });
  worker.postMessage(null, ports);
}</script>`;

/** @param {string} html @param {string} title */
export function sandboxed(html, title) {
  const srcdoc = `<!DOCTYPE html>${OFFLINE}${html}`;
  return Object.assign(document.createElement("iframe"), { title, sandbox: "allow-scripts", allow: "fullscreen *", srcdoc });
}

/** Start a worker from its text. Removing the frame ends it, whatever it is doing. @param {string} script */
export function sandboxedWorker(script) {
  const frame = Object.assign(sandboxed(STARTER, "Python"), { hidden: true });
  const { port1, port2 } = new MessageChannel();
  frame.onload = () => frame.contentWindow.postMessage(script, "*", [port2]);
  document.body.append(frame);
  return { frame, port: port1 };
}
