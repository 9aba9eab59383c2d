// What a notebook's worker and check/'s both add to Pyodide. The other end is running/browser.py.
// It imports nothing, because check/'s worker has no address to import from.

const SIGUSR1 = 10;
const SIGALRM = 14;
const TICK = 50; // milliseconds between alarms

const SPARE_STACK = new Array(20_000).fill(0); // as arguments, these take about 160 KB
// Chromium runs cells on a second stack, which JavaScript cannot try. It was seen to be full
// when Python's own had reached 310 KB.
const DEEPEST = 120 * 1024; // bytes beyond `shallow`
let stackPointer = () => 0; // of Python's own stack, which grows downwards with the browser's
let safeDownTo = 0;
let shallow = 0;
let wasFull = false;

/**
 * Recursion through C, as through functools.cache or max(key=...), fills the browser's stack long
 * before Python's limit, and that would be fatal. So look ahead whenever it has grown.
 */
function stackIsNearlyFull() {
  const pointer = stackPointer();
  if (pointer > shallow) safeDownTo = shallow;
  if (pointer >= safeDownTo) return false;
  if (pointer < shallow - DEEPEST) return true;
  try {
    Reflect.apply(() => {}, null, SPARE_STACK);
    safeDownTo = pointer - 4096;
    return false;
  } catch {
    return true;
  }
}

/**
 * Send Python its alarms, and warn it of a full stack. Call this once Python can handle both.
 * @param {any} pyodide
 * @param {(now: number) => number} [otherSignal] one to send in place of an alarm, or else 0
 */
export function sendSignals(pyodide, otherSignal = () => 0) {
  let ticked = 0;
  stackPointer = pyodide._module._emscripten_stack_get_current;
  shallow = stackPointer() - 48 * 1024;
  // Pyodide reads [0] of this, many times a millisecond, for the number of a signal.
  pyodide.setInterruptBuffer({
    set 0(_) {},
    get 0() {
      // Python asks again as it enters the handler, which must then be let through.
      wasFull = !wasFull && stackIsNearlyFull();
      if (wasFull) return SIGUSR1;
      const now = performance.now();
      if (now - ticked < TICK) return 0;
      ticked = now;
      return otherSignal(now) || SIGALRM;
    },
  });
}

/**
 * Install files from here, as a check would send what Python wrote to a scratch folder.
 * @param {any} pyodide @param {Record<string, Uint8Array>} files
 */
export function install(pyodide, files) {
  for (const [name, bytes] of Object.entries(files)) {
    const path = `${pyodide._api.sitePackages}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    if (!path.endsWith("/")) pyodide.FS.writeFile(path, bytes);
  }
}
