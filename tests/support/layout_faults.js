// What is too tall, sticks out, overlaps, is clipped or is tiny in a panel.
output => {
  const panel = output.querySelector(".ge-panel"), faults = [];
  const frame = panel.getBoundingClientRect(), notebook = panel.closest(".jp-WindowedPanel-outer");
  if (frame.height > notebook.clientHeight) faults.push(`${frame.height} px tall`);
  const parts = [...panel.querySelectorAll("svg, button, select, input, p, .ge-status, .ge-sum")]
    .filter((part) => part.checkVisibility() && !part.closest(".ge-explorer"))
    .map((part) => [part.textContent.trim().slice(0, 30), part.getBoundingClientRect()]);
  parts.forEach(([name, a], n) => {
    if (a.right > frame.right + 1 || a.bottom > frame.bottom + 1) faults.push(`${name} sticks out`);
    for (const [other, b] of parts.slice(0, n)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1) faults.push(`${name} overlaps ${other}`);
    }
  });
  for (const part of panel.querySelectorAll(".ge-stage, .ge-stage :is(div, button)")) {
    const hidden = Math.max(part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight);
    const clips = getComputedStyle(part).overflow !== "visible" && !part.matches(".ge-unseen");
    const scrolls = /auto|scroll/.test(getComputedStyle(part).overflow); // one pixel makes a scroll bar
    if (clips && hidden > (scrolls ? 0 : 2)) faults.push(`${part.className} is clipped`);
  }
  for (const text of panel.querySelectorAll(".ge-stage svg text")) {
    const svg = text.ownerSVGElement, scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
    if (scale && scale * text.getAttribute("font-size") < 10.9) faults.push(`${text.textContent} is tiny`);
  }
  return faults;
}
