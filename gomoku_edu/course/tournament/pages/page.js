// The pages of the bots and the games. Python has drawn every picture, and judged every game.

/** @typedef {{rank: number, name: string, points: number, wins: number, draws: number,
 *   losses: number, forfeits: number, rating: number, margin: number}} Bot */
/** @typedef {{names: string[], points: number[], length: number, faults?: Object<string, string>,
 *   turn?: number, verdict?: string, film: string}} Game */
/** @typedef {{frames: (number | string)[][], moves: string[][], opening: number, file: string,
 *   over: boolean, note: ?{says: string, better: string, limit?: string}}} Film */

/** @type {{bots: Bot[], games: Game[], shared: string[]}} */
const { bots, games, shared } = JSON.parse(document.getElementById("data").textContent);
const [home, other] = document.querySelectorAll("main");
const SIDES = ["X", "O"];
/** What each key does on the page that is shown. @type {Object<string, () => void>} */
let keys = {};

/** An element. Strings among its children stay text, and empty children are left out. */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

const address = (where) => `#${new URLSearchParams(where)}`;
const link = (where, text) => make("a", { href: address(where) }, make("bdi", {}, text));
const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;
const quiet = (...children) => make("p", { class: "quiet" }, ...children);
const title = (...children) => make("h1", { tabindex: -1 }, ...children);
const trail = (...links) => make("nav", {}, link({}, "Cross table"), ...links.flatMap((each) => [" › ", each]));
/** The numbers of the games that all these bots played in. */
const gamesOf = (...names) => [...games.keys()].filter((n) => names.every((name) => games[n].names.includes(name)));

// A bot's page

/** A link to a game, which says how it went for this bot. */
function gameLink(number, name) {
  const game = games[number];
  const side = game.names.indexOf(name);
  const result = { 1: "Won", 0.5: "Drew", 0: "Lost" }[game.points[side]];
  let how = count(game.length, "move");
  if (game.faults) how = "by forfeit";
  else if (result === "Lost" && ["held", "won"].includes(game.verdict)) how = `turned at move ${game.turn}`;
  const attributes = { href: address({ game: number, bot: name }), class: result.toLowerCase() };
  return make("a", attributes, make("b", {}, result), ` as ${SIDES[side]} `, make("small", {}, how));
}

const gameLinks = (name, against) => make("div", { class: "games" }, ...gamesOf(name, against).map((n) => gameLink(n, name)));

function opponentRow(name, against) {
  const played = gamesOf(name, against).map((n) => games[n]);
  const points = played.reduce((sum, game) => sum + game.points[game.names.indexOf(name)], 0);
  const score = make("p", {}, `${points} of ${played.length} against `, link({ bot: against }, against));
  return make("div", { class: "opponent" }, score, gameLinks(name, against));
}

/** Each reason for which the bot forfeited some of these games. */
function forfeitsOf(name, numbers) {
  const reasons = new Map();
  for (const number of numbers) {
    const reason = new Map(Object.entries(games[number].faults ?? {})).get(name);
    if (reason) reasons.set(reason, [...(reasons.get(reason) ?? []), number]);
  }
  const lines = [...reasons].map(([reason, [game, ...more]]) =>
    make("li", {}, link({ game, bot: name }, `Game ${game}`), more.length && ` and ${more.length} more`, `: it ${reason}`));
  return lines.length ? [make("h2", {}, "Forfeits"), make("ul", {}, ...lines)] : [];
}

/** @param {Bot} bot  @param {Bot} [against] The only opponent to show. */
function botPage(bot, against) {
  const { name } = bot;
  const opponents = against ? [against] : bots.filter((each) => each !== bot);
  const record = `Place ${bot.rank} of ${bots.length}, with ${count(bot.points, "point")}: won ${bot.wins}, `
    + `drew ${bot.draws}, lost ${bot.losses}. Rating ${bot.rating} ± ${bot.margin}.`;
  return [
    against ? trail(link({ bot: name }, name)) : trail(),
    title(make("bdi", {}, name), against && ` against ${against.name}`),
    ...(against ? [] : [make("p", {}, record)]),
    quiet("Choose a game to step through it."),
    ...opponents.map((each) => opponentRow(name, each.name)),
    ...forfeitsOf(name, against ? gamesOf(name, against.name) : gamesOf(name)),
  ];
}

// A game's page

/** @param {Game} game  @returns {Promise<Film>} */
function unpack(game) {
  const bytes = Uint8Array.from(atob(game.film), (letter) => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {Game} game  @param {Film} film */
function ending(game, film) {
  const winner = game.names[game.points.indexOf(1)];
  if (game.faults) return winner ? `${winner} won by forfeit.` : "Both bots forfeited, so neither scored.";
  if (winner) return `${winner} won, after ${count(game.length, "move")}.`;
  return film.over ? "A draw." : "The game did not end, so it was stopped as a draw.";
}

/** Why the game was lost, if that is known. @param {Game} game  @param {Film} film */
function lesson(game, { note, moves }) {
  const box = (heading, ...lines) => make("section", { class: "note" }, make("h2", {}, heading), ...lines);
  const faults = Object.entries(game.faults ?? {});
  if (faults.length) return box("Forfeit", ...faults.map((fault) => make("p", {}, fault.join(" "))));
  if (!note) return null;
  if (game.verdict === "already lost") return box("Lost from the opening", make("p", {}, note.says));
  const key = `Before that move, the board shows ${moves[game.turn - 1][1]} in a dashed box`
    + (note.better ? `, and ${note.better} as a dot. ` : ". ");
  const heading = note.better ? `Turning point: move ${game.turn}` : `Lost by move ${game.turn}`;
  return box(heading, make("p", {}, note.says), quiet(key, note.limit));
}

/** The picture, in a box that fits the largest of them. @param {Film} film */
function stageFor({ frames }) {
  const text = (part) => (typeof part === "number" ? shared[part] : part);
  const sizes = frames.map(([head]) => text(head).match(/width="(\d+)" height="(\d+)"/).slice(1));
  const [widest, tallest] = [0, 1].map((n) => Math.max(...sizes.map((size) => size[n])));
  const stage = make("div", { class: "stage", style: `--widest:${widest};--shape:${widest / tallest}` });
  const draw = (step) => {
    stage.style.setProperty("--width", sizes[step][0]);
    stage.innerHTML = frames[step].map(text).join("\n");
  };
  return { stage, draw };
}

/** @param {Film} film */
function caption({ moves, opening }, step) {
  if (!step) return "The start.";
  const given = step <= opening ? " (given by the opening)" : "";
  return `Move ${step} of ${moves.length}: ${moves[step - 1].join(" ")}${given}.`;
}

/** The picture and its controls. A lost game opens just before the move that lost it. */
function player(game, film) {
  const { stage, draw } = stageFor(film);
  const last = film.moves.length;
  const first = game.turn ? game.turn - 1 : last;
  const status = make("p", { role: "status" });
  const slider = make("input", { type: "range", max: last, "aria-label": "Move" });
  let step;
  const button = (attributes, where, ...label) =>
    Object.assign(make("button", attributes, ...label), { where, onclick: () => go(where()) });
  const steps = [
    button({ "aria-keyshortcuts": "Home" }, () => 0, "First"),
    button({ "aria-keyshortcuts": "ArrowLeft" }, () => Math.max(step - 1, 0), "Back"),
    button({ "aria-keyshortcuts": "ArrowRight" }, () => Math.min(step + 1, last), "Next"),
    button({ "aria-keyshortcuts": "End" }, () => last, "Last"),
  ];
  if (game.turn) {
    const label = film.note.better ? "Turning point" : `Before move ${game.turn}`;
    steps.push(button({ "aria-keyshortcuts": "t" }, () => first, label));
  }
  const moves = film.moves.map(([who, name], n) =>
    button({ tabindex: -1, class: n + 1 === game.turn && film.note.better ? "turn" : "" }, () => n + 1,
      `${n + 1}. `, make("span", { class: who }, who), ` ${name}`));
  const list = make("div", { class: "moves", role: "group", "aria-label": "Moves" }, ...moves);

  function go(wanted) {
    moves[step - 1]?.removeAttribute("aria-current");
    slider.value = step = wanted;
    draw(step);
    status.textContent = caption(film, step);
    for (const each of steps) each.setAttribute("aria-disabled", each.where() === step);
    moves[step - 1]?.setAttribute("aria-current", true);
    list.scrollTop = (moves[step - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  slider.oninput = () => go(Number(slider.value));
  keys = Object.fromEntries(steps.map((each) => [each.getAttribute("aria-keyshortcuts"), each.onclick]));
  const controls = [status, make("div", { class: "steps" }, ...steps), slider];
  return { stage, controls, list, begin: () => go(first) };
}

/** @param {string} name The bot from whose side the pair's other games are listed. */
function showGame(number, film, name) {
  const game = games[number];
  const [x, o] = game.names;
  const against = name === x ? o : x;
  const { stage, controls, list, begin } = player(game, film);
  const siblings = gameLinks(name, against);
  siblings.children[gamesOf(name, against).indexOf(number)].setAttribute("aria-current", "page");
  const side = make("div", {}, ...controls, lesson(game, film), list,
    quiet(`Keys: ← → Home End${game.turn ? " T" : ""}. Game file: `, make("a", { href: film.file, download: "" }, film.file)),
    make("h2", {}, `${name} against ${against}`), siblings);
  show([
    trail(link({ bot: name }, name), `Game ${number}`),
    title(link({ bot: x }, x), " (X) v ", link({ bot: o }, o), " (O)"),
    make("p", {}, ending(game, film)),
    make("div", { class: "game" }, stage, side),
  ]);
  begin();
}

// Choosing the page

/** Show these elements, or with none, the cross table. */
function show(elements) {
  other.replaceChildren(...elements);
  [home.hidden, other.hidden] = [elements.length > 0, elements.length === 0];
  const heading = document.querySelector("main:not([hidden]) h1");
  document.title = heading.textContent;
  heading.focus({ preventScroll: true });
}

async function route() {
  const { hash } = location;
  const asked = new URLSearchParams(hash.slice(1));
  const [bot, against] = ["bot", "against"].map((key) => bots.find((each) => each.name === asked.get(key)));
  const number = parseInt(asked.get("game"));
  const game = games[number];
  keys = {};
  if (game) {
    const film = await unpack(game);
    const loser = game.names[Number(game.points[1] < game.points[0])];
    if (location.hash === hash) showGame(number, film, game.names.includes(bot?.name) ? bot.name : loser);
  } else if (bot) show(botPage(bot, against === bot ? undefined : against));
  else if (hash.length > 1) show([trail(), title("This tournament has no such bot or game")]);
  else show([]);
}

addEventListener("hashchange", route);
addEventListener("click", (event) => {
  // JupyterLab's viewer gives the page another base address, to which a plain link would lead.
  const target = event.target.closest("a[href^='#']");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.hash = target.getAttribute("href");
  scrollTo(0, 0);
});
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
route();
