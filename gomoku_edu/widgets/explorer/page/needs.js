// The room that each pane needs: the least in which it is whole and readable, and what it would like.

import { SMALLEST_TEXT, clamp } from "./dom.js";
import { TEXT, treeHeight } from "./layout.js";
import { TRAIL } from "./trail.js";

/**
 * @typedef {import("./arrange.js").Need} Need
 * @typedef {{unit: number, smallest: number, width: number, height: number}} Room the usual and the least size of text, and the space for all the panes
 */

const [LINE_HEIGHT, CODE_HEIGHT] = [1.24, 1.2];
const LETTER = 0.602; // the width of a letter of code, for a font size of 1
const [WHOLE_LINES, SOME_LINES, FEW_LINES] = [32, 20, 7]; // a longer function scrolls
const WHOLE_FRAMES = 5;
const WHOLE_LEVELS = 4;

/** How many rows a line of code takes, as it breaks between words. @param {string} line @param {number} letters that fit across */
function rowsOf(line, letters) {
  const indent = Math.min(line.search(/\S|$/) + 4, letters - 8);
  let [rows, used] = [1, 0];
  for (const word of line.match(/^\s*\S+\s*|\S+\s*/g) ?? []) {
    if (used && used + word.trimEnd().length > letters) [rows, used] = [rows + 1, indent];
    for (used += word.length; used - 1 > letters; used -= letters - indent) rows++;
  }
  return rows;
}

/** @param {any[]} sides @param {Room} room @returns {Need | undefined} */
function sourceNeed(sides, { unit, smallest }) {
  const sources = sides.flatMap((side) => side.sources).filter(({ lines }) => lines.length);
  if (!sources.length) return;
  const margin = 2.3 + Math.max(...sources.map(({ first_line, lines }) => String(first_line + lines.length).length));
  const lengths = sources.flatMap(({ lines }) => lines.map((line) => line.length)).sort((a, b) => b - a);
  const usual = Math.min(lengths[Math.floor(lengths.length / 5)], 64); // one line in five may wrap
  const rows = []; // for each number of letters
  const rowsAt = (letters) => (rows[letters] ??= Math.max(...sources.map(({ lines }) =>
    lines.slice(0, lines.length > WHOLE_LINES ? SOME_LINES : undefined).reduce((sum, line) => sum + rowsOf(line, letters), 0))));
  const tall = (size, width) => rowsAt(clamp(Math.floor((width - 2) / (size * LETTER) - margin), 12, 200)) * size * CODE_HEIGHT + 11;
  const wide = (size, letters) => (letters + margin) * LETTER * size + 3;
  const wanted = Math.max(unit * 0.95, smallest);
  const need = (most) => ({
    weight: 1.3,
    width: { least: wide(smallest, Math.max(usual, Math.min(lengths[0], 44))), wanted: wide(wanted, Math.min(lengths[0], 80)) },
    height: (width) => ({ least: Math.min(tall(smallest, width), most), wanted: tall(wanted, Infinity) }),
  });
  // A finding points to a line, so then the code shows even if it must scroll.
  return { ...need(Infinity), squeezed: need(FEW_LINES * smallest * CODE_HEIGHT), vital: sides.some((side) => side.findings) };
}

/** @param {any[]} sides @param {Room} room @returns {Need} */
function stackNeed(sides, { unit, smallest }) {
  const letters = Math.max(...sides.map((side) => side.frameLetters));
  const frames = Math.min(Math.max(...sides.map((side) => side.frames)), WHOLE_FRAMES);
  const tall = (size, width) => frames * (Math.ceil((letters * size * 0.56) / (width - 16 - 2 * size)) * size * LINE_HEIGHT + 5) + 3;
  return {
    weight: 0.8,
    width: { least: 13 * smallest, wanted: 17 * unit },
    height: (width) => ({ least: tall(smallest, width), wanted: tall(Math.max(unit * 0.95, smallest), width) }),
  };
}

/** @param {number} rows of the table @param {Room} room @returns {Need} */
function ucbNeed(rows, { unit, smallest }) {
  const tall = (size) => (rows + 2.5) * size * CODE_HEIGHT + 3;
  return { weight: 2, vital: true, width: { least: 27 * smallest, wanted: 29 * unit }, height: () => ({ least: tall(smallest), wanted: tall(unit * 1.1) }) };
}

/** A Monte Carlo search has its UCB table in this pane. @param {any[]} sides @param {any} side the one on show @param {Room} room
 * @returns {Need | undefined} */
function windowNeed(sides, side, room) {
  if (side.samples) return ucbNeed(side.samples.rows, room);
  if (!side.windowed) return;
  const { unit, smallest } = room;
  const height = { least: 5.3 * smallest, wanted: Math.max(5 * unit, 5.3 * smallest) };
  // Unless both searches have one, it would move the other panes at each switch.
  const optional = !sides.every((each) => each.windowed);
  return { weight: 0.8, optional, width: { least: 14 * smallest, wanted: 18.5 * unit }, height: () => height };
}

/** @param {any[]} sides @param {Room} room @returns {Need | undefined} */
function boardNeed(sides, { unit, smallest }) {
  const board = sides.find((side) => side.board)?.board; // its size in cells, or in letters
  if (!board) return;
  const { rows, cols, captions, lines, letters } = board;
  const zoom = unit / 14;
  const typed = (count, each) => ({ least: count * each * smallest + 18, wanted: Math.max(count * each * 16, 50) * zoom + 24 });
  const numbered = sides.some((side) => side.samples); // it shows playouts, with a caption
  const longer = letters + 3; // only the first position was measured
  if (letters) return { weight: 1, width: typed(clamp(longer, 14, 51), LETTER), height: () => typed(clamp(lines, 2, 16) + (numbered ? 2 : 0), LINE_HEIGHT) };
  const drawn = (cells, more) => {
    const least = Math.max(8.5, cells * (numbered ? 1.55 : 1.1) + 2) * smallest + more;
    return { least, wanted: Math.max(least, clamp(cells * (numbered ? 28 : 24), 150, numbered ? 340 : 280) * zoom + 24 + more), greed: 0.4 };
  };
  const width = drawn(cols, 0);
  const under = (across) => (across >= width.least + 7 * smallest ? 0 : captions * smallest * 1.2); // in a wide pane, captions go beside
  return { weight: 1.6, shape: (cols + 1) / (rows + 1), width, height: (across) => drawn(rows, under(across)) };
}

/** @param {any[]} sides @param {Room} room @returns {Need | undefined} */
function mapNeed(sides, { unit, smallest }) {
  if (sides.every((side) => !side.levels || (side.whole && side.root.call))) return;
  const height = { least: 4.3 * smallest * sides.length, wanted: 5 * unit * sides.length, greed: 0.3 };
  return { weight: 0.6, width: { least: 15.5 * smallest, wanted: 31 * unit, greed: 0.6 }, height: () => height };
}

/** @param {any[]} sides @param {Room} room @param {number[]} wholeWidths @returns {Need} */
function treeNeed(sides, room, wholeWidths) {
  const [scale, zoom] = [room.smallest / TEXT, room.unit / 14];
  const levels = Math.max(...sides.map((side) => side.levels));
  const tall = (count) => treeHeight(count, sides.length > 1, sides[0].root) + (count < levels ? TRAIL : 0);
  // A small tree that cannot be shown whole folds to rows, and leaves the room to the others.
  const whole = wholeWidths[0] * scale + 4 <= room.width && tall(levels) * scale + 3 <= room.height;
  const [tight, roomy] = whole ? wholeWidths : [sides[0].samples ? 380 : 500, 620];
  const need = (width, rows) => {
    const least = Math.min(tall(rows) * scale + 3, room.height);
    const height = { least, wanted: Math.max(least, tall(clamp(levels, 2, 5)) * zoom * 1.08), greed: 0.4 };
    return { weight: 3, width: { least: Math.min(width * scale + 4, room.width), wanted: roomy * zoom, greed: 0.6 }, height: () => height };
  };
  const withTrail = sides[0].samples || room.smallest > SMALLEST_TEXT ? 2 : 3;
  const rows = whole || (levels <= WHOLE_LEVELS && !sides[0].samples) ? levels : Math.min(levels, withTrail);
  const fair = whole && roomy * scale + 4 <= room.width ? roomy : tight; // α and β beside a node leave its cutoff in view
  return { ...need(fair, rows), squeezed: need(Math.min(tight, 380), Math.min(levels, 1)) };
}

/** The panes that have something to show, with those that matter most first.
 * @param {any[]} sides @param {any} side the one on show @param {Room} room @param {number[]} wholeWidths @returns {Record<string, Need>} */
export function needsOf(sides, side, room, wholeWidths) {
  const needs = {
    tree: treeNeed(sides, room, wholeWidths),
    board: boardNeed(sides, room),
    source: sourceNeed(sides, room),
    stack: !sides.every((each) => each.samples) && stackNeed(sides, room),
    window: windowNeed(sides, side, room),
    map: mapNeed(sides, room),
  };
  const own = sides.some((each) => each.watched) && "source"; // its steps are told by their lines
  const first = ["tree", side.samples && "window", needs.source?.vital && "source", sides.length > 1 && "map", own].filter(Boolean);
  const names = [...new Set([...first, ...Object.keys(needs)])].filter((name) => needs[name]);
  return Object.fromEntries(names.map((name) => [name, needs[name]]));
}
