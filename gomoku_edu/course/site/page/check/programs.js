// Programs as the page keeps them: in this browser's storage, and in a link.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "../course/fflate.js";

/**
 * @typedef {object} Program
 * @property {Record<string, string>} files the text of each, by its name
 * @property {string} main the one to start from
 * @property {string} call
 */

export const MOST_BYTES = 2_000_000;
const LONGEST_LINK = 100_000; // letters
const LINK = "#program-1=";
const IMPORTS = /^\s*(from +\S+|import .*)/gm;
const SEARCH = /def \w*(mini?_?max|nega_?max|alpha_?beta|max_value|search)/i;
// Other sites may share this host, as they do on GitHub Pages.
const SHELF = `gomoku-check-1:${new URL(".", import.meta.url).pathname}`;

/** @param {string} text @param {string} [call] @returns {Program} */
export const oneFile = (text, call = "") => ({ files: { "program.py": text }, main: "program.py", call });

/**
 * Files that the open program imports join it. Any others are a new program.
 * @param {Program} open @param {Record<string, string>} files @returns {Program}
 */
export function withFiles(open, files) {
  const imported = new Set(Object.values(open.files).join("\n").match(IMPORTS)?.join().match(/\w+/g));
  const code = Object.keys(files).filter((name) => /\.py$/i.test(name));
  if (open.files[open.main].trim() && code.length && code.every((name) => imported.has(name.slice(0, -3)))) {
    return { ...open, files: { ...open.files, ...files } };
  }
  return { files, main: code.find((name) => SEARCH.test(files[name])) ?? code[0] ?? Object.keys(files)[0], call: "" };
}

/** @param {Program} program */
export function linkTo(program) {
  const bytes = deflateSync(strToU8(JSON.stringify(program)), { level: 9 });
  const letters = btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (letters.length > LONGEST_LINK) throw new Error("This program is too long for a link. Send its files instead.");
  return new URL(LINK + letters, location.href).href;
}

/** The program in this page's address, if there is one. @returns {Program | undefined} */
export function linkedProgram() {
  if (!location.hash.startsWith("#program-")) return;
  try {
    const letters = location.hash.split(LINK)[1].slice(0, LONGEST_LINK).match(/^[\w-]*/)[0];
    const bytes = strToU8(atob(letters.replaceAll("-", "+").replaceAll("_", "/")), true);
    const { files, main, call } = JSON.parse(strFromU8(inflateSync(bytes, { out: new Uint8Array(MOST_BYTES) })));
    const texts = [files[main], main, call, ...Object.values(files)];
    if (texts.every((each) => typeof each === "string")) return { files, main, call };
  } catch {} // the message below covers every cause
  throw new Error("This link is cut short or damaged, so its program cannot be shown. Ask for the whole link.");
}

/** Every program that was edited here, the latest first. @returns {{id: string, time: number, program: Program}[]} */
export function keptPrograms() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(SHELF));
    return ids.map((id) => ({ id, ...JSON.parse(localStorage[id]) })).sort((a, b) => b.time - a.time);
  } catch {
    return []; // storage is switched off, which `keep` tells
  }
}

/** The program in this tab. Opening another, from a link or an example, never writes over it. */
export class Draft {
  /** @param {Program} program @param {string} [id] @param {number} [time] when it was last kept */
  constructor(program, id = "", time = 0) {
    Object.assign(this, { program, id, time });
  }

  /** What this tab had before a reload, or else the program that was edited last. */
  static restore() {
    try {
      const { program, id, time } = JSON.parse(sessionStorage[SHELF] ?? "null") ?? keptPrograms()[0];
      return new Draft(program, id, time);
    } catch {
      return new Draft(oneFile(""));
    }
  }

  /** Remember it for a reload, and once it is edited, for good. It throws if there is no room. */
  keep(isEdited = true) {
    if (isEdited) {
      const stored = JSON.parse(localStorage[this.id] ?? "null");
      // If another tab has changed it since, both versions stay.
      if (stored?.time !== this.time) this.id = SHELF + Math.random().toString(36).slice(2);
      const time = Date.now();
      const isEmpty = !Object.values(this.program.files).join("").trim();
      if (isEmpty) localStorage.removeItem(this.id);
      else localStorage[this.id] = JSON.stringify({ time, program: this.program });
      this.time = time;
    }
    sessionStorage[SHELF] = JSON.stringify(this);
  }
}
