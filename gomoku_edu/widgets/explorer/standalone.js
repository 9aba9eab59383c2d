// Stands in for the kernel in a saved page: it answers the explorer from stored records.

// `render` and `questionAt` come from the page's modules, which assets.py puts before this file.

/** @returns {Promise<any>} */
async function unpackAnswers() {
  const text = atob(document.getElementById("answers").textContent);
  const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** One search's records, unpacked as they are asked for. See `_answers` in standalone.py. @param {any} side */
function storedSide({ steps, nodes, places, shared }) {
  const unpack = ([keys, ...values]) => Object.fromEntries(shared[keys].map((key, n) => [key, values[n]]));
  const whole = (numbers) => numbers.map((n) => shared[n]);
  const restored = ({ picture, estimate, ...rest }) => ({
    ...rest,
    picture: picture && { ...picture, under: whole(picture.under), over: whole(picture.over) },
    estimate: estimate && { ...estimate, lines: whole(estimate.lines) },
  });
  const sampled = ({ table, playout, ...rest }) => ({
    ...rest,
    table: table && JSON.parse(shared[table]),
    playout: playout && restored(JSON.parse(shared[playout])),
  });
  return {
    last: steps.length - 1,
    step(number) {
      const { jumps, questions = {}, ...record } = sampled(unpack(steps[number]));
      const asked = Object.entries(questions).map(([kind, question]) => [kind, sampled(question)]);
      return { ...record, jumps: unpack(jumps), questions: Object.fromEntries(asked) };
    },
    enteredAt: (place) => unpack(nodes[place]).enteredAt,
    node(id) {
      const record = restored(unpack(nodes[places[id] ?? id]));
      return { ...record, children: record.children.map(unpack) };
    },
  };
}

/** The part of a widget's model that the explorer uses. @param {any} answers */
function storedModel({ start: { state, side: firstSide, steps }, sides: packed }) {
  const sides = packed.map(storedSide);
  const events = new EventTarget();
  const emit = (name, detail) => queueMicrotask(() => events.dispatchEvent(new CustomEvent(name, { detail })));
  const records = (side, ids) => Object.fromEntries(ids.map((id) => [id, sides[side].node(id)]));

  /** @param {number} side @param {number} step @param {any} [answer] */
  function show(side, step, answer) {
    const record = sides[side].step((steps[side] = step));
    state._frame = { ...record, side, answer, nodes: records(side, record.open) };
    emit("change:_frame");
  }

  /** @param {string} control */
  function take(control) {
    const now = state._frame;
    const question = control === "reveal" && questionAt(now, state.predict);
    if (question) return show(now.side, question.reveal, question);
    if (control !== "question") return show(now.side, now.jumps[control] ?? now.step);
    const { step, last } = sides[now.side];
    let next = Math.min(now.step + 1, last);
    while (next < last && !questionAt(step(next), state.predict || true)) next++;
    show(now.side, next);
  }

  /** A click on the map. @param {number} side @param {number} place @param {number} level */
  function enter(side, place, level) {
    const { open, node } = sides[side].step(sides[side].enteredAt(place));
    show(side, sides[side].node(open[level] ?? node).enteredAt);
  }

  show(firstSide, steps[firstSide]);
  return {
    get: (name) => state[name],
    set: (name, value) => state[name] !== value && ((state[name] = value), emit(`change:${name}`)),
    save_changes() {},
    on: (name, listener) => events.addEventListener(name, (event) => listener(event.detail)),
    send({ want, control, side, step, place, level }) {
      if (want) emit("msg:custom", { side, nodes: records(side, want) });
      else if (control) take(control);
      else if (place !== undefined) enter(side, place, level);
      else show(side, step ?? steps[side]);
    },
  };
}

const alone = window.self === window.top;
const around = window.frameElement?.ownerDocument.body; // in a frame, it takes that page's theme
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
function takeTheme() {
  const dark = around ? around.dataset.jpThemeLight === "false" : systemIsDark.matches;
  document.body.dataset.jpThemeLight = String(!dark);
}
takeTheme();
systemIsDark.addEventListener("change", takeTheme);
if (around) new MutationObserver(takeTheme).observe(around, { attributeFilter: ["data-jp-theme-light"] });
render({ model: storedModel(await unpackAnswers()), el: document.querySelector("main") });
if (alone) document.querySelector(".ge-explorer").focus({ focusVisible: false });
