// Runs in the sandbox, which has no network: python.js hands it every file, and then one job.

/** @param {Blob} blob @param {string} [type] */
const addressOf = (blob, type) => URL.createObjectURL(new Blob([blob], { type }));
/** @param {Blob} blob */
const load = (blob) => import(addressOf(blob, "text/javascript"));
/** @param {Blob} blob */
const unpacked = (blob) => new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();

/** @type {Record<string, Blob>} */
let wheels = {};

/** Start Python, and return the function that does a job. @param {any} message @param {MessagePort} page */
async function start({ parts, onDemand }, page) {
  const [common, { unzipSync }, loader, runtime, standard, packages] = await Promise.all([
    ...[parts.common, parts.fflate, parts.loader, parts.runtime].map(load),
    ...[parts.standard, parts.packages].map(unpacked),
  ]);
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(String(address).endsWith(".wasm") ? parts.wasm : standard, { headers });
  const pyodide = await loader.loadPyodide({
    indexURL: "https://nowhere.invalid/",
    createPyodideModule: runtime.default,
    lockFileContents: { ...JSON.parse(await parts.lock.text()), packages: {} },
  });
  const install = (/** @type {Blob} */ zip) =>
    common.install(pyodide, unzipSync(new Uint8Array(new FileReaderSync().readAsArrayBuffer(zip))));
  install(packages);
  pyodide.pyimport("gomoku_edu.running.browser").prepare({
    memory: () => pyodide._module.HEAP8.length,
    wasClicked: () => false,
    hasWheel: (/** @type {string} */ name) => onDemand.includes(name),
    install(/** @type {string} */ name) {
      if (wheels[name]) install(wheels[name]);
      else page.postMessage({ needs: name });
      return name in wheels;
    },
  });
  const { answer } = pyodide.pyimport("gomoku_edu.course.site.check_page");
  common.sendSignals(pyodide);
  return answer;
}

self.onmessage = ({ ports: [page] }) => {
  /** @type {((job: string, show: (text: string) => void) => string) | undefined} */
  let answer;
  page.onmessage = async ({ data }) => {
    try {
      wheels = data.wheels;
      if (answer) return page.postMessage({ answer: answer(data.job, (progress) => page.postMessage({ progress })) });
      answer = await start(data, page);
      page.postMessage({ ready: true });
    } catch (error) {
      const cause = String(error?.message ?? error).trim().split("\n").pop().slice(0, 160);
      page.postMessage({ failed: `Python ${answer ? "crashed" : "could not start in this browser"} (${cause}).` });
    }
  };
};
