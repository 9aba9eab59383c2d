// Sharing one screen among the panes. Each pane says what size it needs; a few floor plans are
// tried, with their walls moved about; and the one that serves the panes best is kept.

/**
 * @typedef {{least: number, wanted: number, greed?: number}} Length `greed`: how much more would help
 * @typedef {{width: Length, height: (width: number) => Length, weight: number, shape?: number, vital?: boolean}} Need `shape`: a picture's width over its height
 * @typedef {{left: number, top: number, width: number, height: number}} Place
 * @typedef {string | {across: boolean, parts: Plan[], share?: number}} Plan
 */

const GUTTER_BETWEEN = 5;
const BLANK = 0.35; // the cost of a pane that is twice as tall as it can fill
const FIRST_TO_GO = ["map", "window", "stack", "source", "board"];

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
];
// For a Monte Carlo search, which has no stack, and a table in place of the window
const SAMPLING_PLANS = [
  above("tree", beside(beside("board", "window"), above("source", "map"))),
  beside(above("tree", beside("source", "map")), above("board", "window")),
  above(beside("tree", "board"), beside("window", above("source", "map"))),
];

/**
 * A place for each pane. On a screen that is much too small, the lesser panes get none.
 * @param {Record<string, Need>} needs @param {number} width @param {number} height
 * @param {Set<string>} kept the panes that the user asked for @returns {Record<string, Place>}
 */
export function arrange(needs, width, height, kept) {
  const room = { left: 0, top: 0, width, height };
  const plans = (needs.window?.vital && !needs.stack ? SAMPLING_PLANS : PLANS).map((plan) => only(plan, needs)).filter(Boolean);
  const [best = {}] = plans.map((plan) => settle(plan, room, needs)).sort((a, b) => cost(a, needs) - cost(b, needs));
  const spares = FIRST_TO_GO.filter((name) => name in needs && !kept.has(name));
  const spare = spares.find((name) => !needs[name].vital) ?? spares[0];
  const cramped = Object.entries(best).some(([name, { width, height }]) =>
    width < 0.8 * needs[name].width.least || height < 0.8 * needs[name].height(width).least);
  if (!cramped || !spare || Object.keys(needs).length === 1) return best;
  const { [spare]: _, ...rest } = needs;
  return arrange(rest, width, height, kept);
}

/** A copy of the plan, without the panes that are not shown. @param {Plan} plan @param {object} needs */
function only(plan, needs) {
  if (typeof plan === "string") return plan in needs && plan;
  const parts = plan.parts.map((part) => only(part, needs)).filter(Boolean);
  return parts.length < 2 ? parts[0] : { ...plan, parts, share: 0.5 };
}

/** @param {Plan} plan @returns {any[]} */
const walls = (plan) => (typeof plan === "string" ? [] : [plan, ...plan.parts.flatMap(walls)]);

/** Move each wall for as long as that helps, in ever smaller steps. @param {Plan} plan @param {Place} room @param {any} needs */
function settle(plan, room, needs) {
  let lowest = cost(divide(plan, room), needs);
  for (const step of [0.16, 0.08, 0.08, 0.04, 0.04, 0.02, 0.02, 0.01, 0.005]) {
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
    sum += BLANK * Math.max(0, height / tall.wanted - (tall.greed ? 1.8 : 1.3));
  }
  return sum;
}

/** Less than the least costs far more than any comfort. @param {number} size @param {Length} length @param {number} weight */
function lack(size, { least, wanted, greed = 0.02 }, weight) {
  const ratio = wanted / Math.max(size, 1);
  const missing = Math.max(0, least / Math.max(size, 1) - 1);
  return weight * (ratio > 1 ? ratio ** 2 - 1 : greed * (ratio - 1)) + 400 * missing;
}
