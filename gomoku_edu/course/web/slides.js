// Starts reveal.js, and makes each slide fit: pictures take the room that the words leave.

const WIDTH = 1280;
const HEIGHT = 720;
const FRAME_WIDTH = 1500; // an explorer is laid out this wide, and then scaled down
const LARGEST = 2.4; // how much a picture may grow
const SMALLEST = 0.6; // below this, the words shrink too
const WIDEST_BESIDE = 780;
const PICTURES = ".jp-OutputArea-output :is(div > svg, img)";

/** Each picture's own width. @type {WeakMap<Element, number>} */
const widths = new WeakMap();

/** @param {HTMLElement} content @param {number} scale */
function scalePictures(content, scale) {
  for (const picture of content.querySelectorAll(PICTURES)) {
    if (!widths.get(picture)) widths.set(picture, picture.clientWidth);
    picture.style.width = `${Math.min(widths.get(picture) * scale, WIDTH)}px`;
    picture.style.height = "auto";
  }
  // An explorer sets its own height. Scaling leaves its width alone, so that height stays put.
  for (const frame of content.querySelectorAll(".ge-explorer-frame")) {
    const factor = Math.min(scale, WIDTH / FRAME_WIDTH);
    frame.style.width = `${FRAME_WIDTH}px`;
    frame.parentElement.style.height = `${frame.offsetHeight * factor}px`;
    frame.style.transform = `translateX(${(WIDTH - FRAME_WIDTH * factor) / 2}px) scale(${factor})`;
  }
}

/** Give a lone, tall picture the whole height, if the words fit beside it. @param {HTMLElement} content */
function fitBeside(content) {
  const [picture, ...others] = content.querySelectorAll(PICTURES);
  if (!picture || others.length) return false;
  const width = (HEIGHT * picture.clientWidth) / picture.clientHeight;
  if (!(width <= WIDEST_BESIDE) || picture.clientHeight < HEIGHT / 4) return false;
  content.style.setProperty("--picture", `${width}px`);
  content.classList.add("beside");
  const cut = [...content.querySelectorAll("pre")].some((pre) => pre.scrollWidth > pre.clientWidth);
  return content.classList.toggle("beside", !cut && content.offsetHeight <= HEIGHT);
}

/** @param {HTMLElement} content */
function fit(content) {
  if (!content?.offsetHeight) return; // a hidden slide has no size
  if (content.matches(".beside") || fitBeside(content)) return;
  for (let scale = LARGEST; scale >= SMALLEST; scale -= 0.02) {
    scalePictures(content, scale);
    if (content.offsetHeight <= HEIGHT) break;
  }
  content.style.transform = `scale(${Math.min(1, HEIGHT / content.offsetHeight)})`;
}

/** A clicker must turn the slide even after a click inside an explorer. @param {KeyboardEvent} event */
function turnSlide(event) {
  const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
  if (!turn) return;
  event.preventDefault();
  event.stopPropagation();
  window.focus();
  turn();
}

for (const slide of document.querySelectorAll(".slides section section")) {
  const content = Object.assign(document.createElement("div"), { className: "content" });
  content.append(...slide.childNodes);
  slide.append(content);
  const refit = () => requestAnimationFrame(() => fit(content));
  const sizes = new ResizeObserver(refit);
  sizes.observe(content);
  for (const frame of content.querySelectorAll(".ge-explorer-frame")) {
    sizes.observe(frame);
    frame.addEventListener("load", () => {
      frame.contentWindow.addEventListener("keydown", turnSlide, true);
    });
  }
}

Reveal.on("slidechanged", ({ currentSlide }) => fit(currentSlide.querySelector(".content")));
Reveal.initialize({
  width: WIDTH,
  height: HEIGHT,
  margin: 0.06,
  maxScale: 4,
  center: false,
  controlsLayout: "edges",
  hash: true,
  navigationMode: "linear",
  scrollActivationWidth: null,
  slideNumber: "c/t",
  transition: "none",
  plugins: [RevealNotes],
});
