// Sharing one screen among the panes. Each pane says what size it needs; a few floor plans are
// tried, with their walls moved about; and the one that serves the panes best is kept.

/**
 * @typedef {{least: number, wanted: number, greed?: number}} Length `greed`: how much more would help
 * @typedef {{width: Length, height: (width: number) => Length, weight: number, shape?: number, vital?: boolean, optional?: boolean, squeezed?: Need, firmness?: number}} Need
 *   `shape`: a picture's width over its height. A `vital` pane is shown even if that takes the `squeezed` needs, and an
 *   `optional` one only when it is asked for. `firmness`: how much its least counts, if not every pane can have that.
 * @typedef {{left: number, top: number, width: number, height: number}} Place
 * @typedef {string | {across: boolean, parts: Plan[], share?: number}} Plan
 */

const GUTTER_BETWEEN = 5;
const MISSING = 400; // less than the least costs far more than any comfort
const BLANK = 0.35; // the cost of a pane that is twice as tall as it can fill
// To get a pane in, whether the first pane and whether that one makes do with less, in the order tried
const SQUEEZES = [[false, false], [false, true], [true, false], [true, true]];

const beside = (...parts) => ({ across: true, parts });
const above = (...parts) => ({ across: false, parts });
const CODE = above("source", "stack");
const GAUGES = above("window", "map");
const STRIP = beside("map", "window");
const PLANS = [
  above(beside("tree", "board"), beside("source", above("stack", GAUGES))),
  beside(above(beside("tree", above("board", "window")), "map"), CODE),
  beside(above("tree", beside("board", GAUGES)), CODE),
  beside(above(beside("tree", "board"), STRIP), CODE),
  beside(above("tree", beside("source", GAUGES)), above("board", "stack")),
  above(beside("tree", "source"), beside("board", beside(GAUGES, "stack"))),
  above(beside("tree", above("board", "window")), above(beside("source", "stack"), "map")),
  above(above("tree", beside("board", GAUGES)), beside("source", "stack")),
  above(above("tree", beside("board", "stack")), above("source", GAUGES)),
  beside(above("tree", beside("board", above("stack", GAUGES))), "source"),
  beside(above("tree", beside("board", "stack")), above("source", GAUGES)),
  above(beside("tree", above("board", GAUGES)), beside("source", "stack")),
  beside(above("tree", STRIP), above("board", CODE)),
  beside(above("tree", beside("board", "stack")), above("source", STRIP)),
];
// For a Monte Carlo search, which has no stack, and a table in place of the window
const SAMPLING_PLANS = [
  above("tree", beside(beside("board", "window"), above("source", "map"))),
  beside(above("tree", beside("source", "map")), above("board", "window")),
  above(beside("tree", "board"), beside("window", above("source", "map"))),
  beside(above("tree", beside("board", above("window", "map"))), "source"),
  above(beside("tree", "board"), above(beside("window", "map"), "source")),
];

/**
 * A place for each pane that can be shown whole. The others are left out, the last first.
 * @param {Record<string, Need>} needs @param {number} width @param {number} height
 * @param {string[]} kept the panes that the user asked for, the latest first @returns {Record<string, Place>}
 */
export function arrange(needs, width, height, kept) {
  const room = { left: 0, top: 0, width, height };
  const [first, ...others] = Object.keys(needs);
  if (!first) return {};
  const asked = kept.filter((name) => others.includes(name));
  const waiting = [...new Set([...asked, ...others.filter((name) => !needs[name].optional)])];
  let [chosen, places] = [{ [first]: needs[first] }, { [first]: room }];
  for (const name of waiting) {
    const insists = name === waiting[0] && (asked.length > 0 || needs[name].vital);
    const ways = (insists ? SQUEEZES : SQUEEZES.slice(0, 1)).map((squeeze) => {
      const need = (each, n) => (squeeze[n] && needs[each].squeezed) || needs[each];
      return { ...chosen, [first]: { ...need(first, 0), firmness: insists ? 30 : 1 }, [name]: need(name, 1) };
    });
    for (const way of ways) {
      const tried = bestPlaces(way, room);
      if (!fits(tried, way) && !(name === asked[0] && way === ways.at(-1))) continue;
      [chosen, places] = [way, tried];
      break;
    }
  }
  return places;
}

/** @param {Record<string, Place>} places @param {Record<string, Need>} needs */
const fits = (places, needs) => Object.entries(places).every(([name, { width, height }]) =>
  width >= needs[name].width.least - 1 && height >= needs[name].height(width).least - 1);

/** @param {Record<string, Need>} needs @param {Place} room */
function bestPlaces(needs, room) {
  const plans = (needs.window?.vital && !needs.stack ? SAMPLING_PLANS : PLANS).map((plan) => only(plan, needs));
  const different = [...new Set(plans.map((plan) => JSON.stringify(plan)))];
  // Walls can get stuck, so each plan starts twice: from halves, and from shares by need.
  const starts = different.flatMap((plan) => [JSON.parse(plan), shared(JSON.parse(plan), needs)]);
  const settled = starts.map((plan) => settle(plan, room, needs));
  return settled.sort((a, b) => fits(b, needs) - fits(a, needs) || cost(a, needs) - cost(b, needs))[0];
}

/** A copy of the plan, without the panes that are not shown. @param {Plan} plan @param {object} needs */
function only(plan, needs) {
  if (typeof plan === "string") return plan in needs && plan;
  const parts = plan.parts.map((part) => only(part, needs)).filter(Boolean);
  return parts.length < 2 ? parts[0] : { ...plan, parts, share: 0.5 };
}

/** About the least width and height of a plan. @param {Plan} plan @param {Record<string, Need>} needs @returns {number[]} */
function leastSize(plan, needs) {
  if (typeof plan === "string") {
    const { width, height } = needs[plan];
    return [width.least, height(1.3 * width.least).least];
  }
  const [[w1, h1], [w2, h2]] = plan.parts.map((part) => leastSize(part, needs));
  return plan.across ? [w1 + w2, Math.max(h1, h2)] : [Math.max(w1, w2), h1 + h2];
}

/** @param {Plan} plan @param {Record<string, Need>} needs */
function shared(plan, needs) {
  for (const wall of walls(plan)) {
    const [first, second] = wall.parts.map((part) => leastSize(part, needs)[wall.across ? 0 : 1]);
    wall.share = first / (first + second);
  }
  return plan;
}

/** @param {Plan} plan @returns {any[]} */
const walls = (plan) => (typeof plan === "string" ? [] : [plan, ...plan.parts.flatMap(walls)]);

/** Move each wall for as long as that helps, in ever smaller steps. @param {Plan} plan @param {Place} room @param {any} needs */
function settle(plan, room, needs) {
  let lowest = cost(divide(plan, room), needs);
  for (const step of [0.16, 0.08, 0.08, 0.04, 0.04, 0.02, 0.02, 0.01, 0.005, 0.002, 0.002]) {
    for (const wall of walls(plan)) {
      for (const move of [step, -step]) {
        while (wall.share + move > 0.05 && wall.share + move < 0.95) {
          wall.share += move;
          const now = cost(divide(plan, room), needs);
          if (now >= lowest) {
            wall.share -= move;
            break;
          }
          lowest = now;
        }
      }
    }
  }
  return divide(plan, room);
}

/** @param {Plan} plan @param {Place} room @param {Record<string, Place>} places */
function divide(plan, room, places = {}) {
  if (typeof plan === "string") return Object.assign(places, { [plan]: room });
  const [start, length] = plan.across ? ["left", "width"] : ["top", "height"];
  const first = Math.round((room[length] - GUTTER_BETWEEN) * plan.share);
  const used = first + GUTTER_BETWEEN;
  divide(plan.parts[0], { ...room, [length]: first }, places);
  return divide(plan.parts[1], { ...room, [start]: room[start] + used, [length]: room[length] - used }, places);
}

/** @param {Record<string, Place>} places @param {Record<string, Need>} needs */
function cost(places, needs) {
  let sum = 0;
  for (const [name, { width, height }] of Object.entries(places)) {
    const need = needs[name];
    const tall = need.height(width);
    // A picture cannot use one direction without the other.
    const [across, down] = need.shape ? [Math.min(width, height * need.shape * 1.3), Math.min(height, (width / need.shape) * 1.3)] : [width, height];
    sum += lack(across, need.width, need.weight) + lack(down, tall, need.weight);
    sum += MISSING * (need.firmness ?? 1) * (missing(width, need.width) + missing(height, tall));
    sum += BLANK * Math.max(0, height / tall.wanted - (tall.greed ? 1.8 : 1.3));
  }
  return sum;
}

/** @param {number} size @param {Length} length */
const missing = (size, { least }) => Math.max(0, least / Math.max(size, 1) - 1);

/** @param {number} size @param {Length} length @param {number} weight */
function lack(size, { wanted, greed = 0.02 }, weight) {
  const ratio = wanted / Math.max(size, 1);
  return weight * (ratio > 1 ? ratio ** 2 - 1 : greed * (ratio - 1));
}
