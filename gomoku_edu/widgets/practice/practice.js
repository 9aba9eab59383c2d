// Shows the tree that Python drew, with an input over each box and a button over each branch.

/**
 * @typedef {object} Field
 * @property {"input" | "button"} tag
 * @property {string} name
 * @property {string} label  what a screen reader says
 * @property {number[]} area  left, top, width, height
 */

/** Print a page of its own, rather than the notebook. @param {string} html */
function printPage(html) {
  document.querySelector("iframe.ge-print")?.remove();
  const frame = document.createElement("iframe");
  frame.className = "ge-print";
  frame.style.cssText = "position:fixed;width:0;height:0;border:0";
  frame.srcdoc = html;
  frame.addEventListener("load", () => frame.contentWindow?.print());
  document.body.append(frame);
}

/** @param {{model: any, el: HTMLElement}} view */
function render({ model, el }) {
  el.innerHTML = `
    <div class="ge ge-sheet"><div><div></div><div></div></div></div>`;
  const sheet = /** @type {HTMLElement} */ (el.firstElementChild);
  const [picture, fields] = sheet.children[0].children;

  function build() {
    fields.replaceChildren(...model.get("fields").map(control));
    update();
  }

  /** @param {Field} field */
  function control({ tag, name, label, area: [left, top, width, height] }) {
    const element = document.createElement(tag);
    element.name = name;
    element.setAttribute("aria-label", label);
    element.style.cssText = `--left:${left};--top:${top};--width:${width};--height:${height}`;
    if (tag === "button") element.title = label;
    else Object.assign(element, { placeholder: "?", maxLength: 40, autocomplete: "off", spellcheck: false });
    return element;
  }

  function update() {
    const { svg, size, answers, pruned, hidden, wrong } = model.get("state");
    picture.innerHTML = svg;
    sheet.style.cssText = `--across:${size[0]};--down:${size[1]}`;
    for (const element of fields.querySelectorAll("input, button")) {
      element.hidden = hidden.includes(element.name);
      element.setAttribute("aria-invalid", String(element.name === wrong));
      if (element instanceof HTMLInputElement) {
        // What is being typed is newer than what Python has heard.
        if (element !== document.activeElement) element.value = answers[element.name] ?? "";
        element.classList.toggle("ge-long", element.value.length > 5);
      } else element.setAttribute("aria-pressed", String(pruned.includes(element.name)));
    }
    sheet.classList.toggle("ge-prunable", !!fields.querySelector("button:not([hidden])"));
  }

  sheet.addEventListener("input", ({ target }) => model.send({ fill: [target.name, target.value] }));
  sheet.addEventListener("click", ({ target }) => {
    const branch = target.matches("button") ? target.name : target.dataset.branch;
    if (branch) model.send({ toggle: branch });
  });
  sheet.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    const inputs = [...fields.querySelectorAll("input:not([hidden])")];
    const next = inputs[inputs.indexOf(event.target) + 1];
    if (next) next.focus();
    else model.send({ check: true });
    event.preventDefault();
  });
  const print = (/** @type {{print: string}} */ message) => printPage(message.print);
  model.on("msg:custom", print);
  model.on("change:fields", build);
  model.on("change:state", update);
  build();
  return () => {
    model.off("msg:custom", print);
    model.off("change:fields", build);
    model.off("change:state", update);
  };
}

export default { render };
