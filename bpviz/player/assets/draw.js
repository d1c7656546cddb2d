// Puts one step on screen. Nothing is worked out here: the blanks are filled with Python's text.

import { offerCells } from "./cells.js";

const SMALLEST_TYPE = 0.55;
const TYPE_STEP = 0.08;
const SMALLEST_MATRIX = 0.35; // of a type that starts far larger
const SMALLEST_ROW = 0.55; // matrices that need smaller type than this may take two rows

export const fill = (markup, scene) => markup.replace(/\ue000(\d+)\ue001/g, (_, n) => scene.values[n]);

const spills = (box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 2;

function resize(part, size) {
  part.size = size;
  part.style.fontSize = `calc(var(--size) * ${size})`;
}

function shrink(part, box) {
  const [smallest, step] = part.querySelector(".matrices") ? [SMALLEST_MATRIX, TYPE_STEP / 2] : [SMALLEST_TYPE, TYPE_STEP];
  while (part.size - step > smallest && spills(box)) resize(part, part.size - step);
  if (spills(box)) box.tabIndex = 0; // so that the keyboard can scroll it
  else box.removeAttribute("tabindex");
}

// Where even the smallest type leaves a scroll bar, the cell in use is brought into view.
function reveal(cell, box) {
  if (!cell || !spills(box)) return;
  const [inner, outer] = [cell, box].map((part) => part.getBoundingClientRect());
  box.scrollLeft += inner.left + inner.width / 2 - outer.left - outer.width / 2;
  box.scrollTop += inner.top + inner.height / 2 - outer.top - outer.height / 2;
}

export class Screen {
  constructor(root, words, opensCells) {
    this.root = root;
    this.opensCells = opensCells;
    this.words = words;
    this.parts = {};
    for (const part of root.querySelectorAll("[data-part]")) this.parts[part.dataset.part] = part;
    this.fields = {};
    for (const field of root.querySelectorAll("[name]")) this.fields[field.name] = field;
  }

  draw(position, { scene, script, step }) {
    const { parts, root } = this;
    const focused = document.activeElement;
    if (scene !== this.scene) this.drawScene(position, scene, script);
    this.drawPhases(scene, script, step);
    parts.sentence.innerHTML = step.sentence;
    parts.source.textContent = step.source;
    parts.lines.innerHTML = fill(step.lines, scene);
    parts.aside.innerHTML = fill(step.aside, scene);
    this.announce(position, `${parts.sentence.textContent} ${fill(step.spoken, scene)}`);

    const [lit, labels] = [new Set(step.lit), new Set(step.labels)];
    for (const part of this.lightable) {
      part.classList.toggle("lit", lit.has(part.dataset.at));
      part.classList.toggle("focus", part.dataset.at === step.focus);
    }
    for (const label of this.labels) label.classList.toggle("shown", labels.has(label.dataset.label));
    [...parts.aside.querySelectorAll(`.lit[data-at="${step.focus}"]`)].at(-1)?.classList.add("focus");

    this.step = step;
    root.classList.toggle("wide", Boolean(step.cells));
    if (step.cells) this.lightSum(parts.aside.querySelector("[data-cell]"));
    const hint = step.cells ? this.words.sums : this.words.cells;
    const cell = (this.opensCells || step.cells) && offerCells(parts.aside, hint);
    if (focused && !focused.isConnected) (cell || root).focus({ preventScroll: true });

    root.dataset.phase = step.phase;
    root.dataset.step = `${position.place}/${position.step}`;
    // Set on the root, it would restyle the whole diagram at every step.
    parts.lines.parentElement.style.setProperty("--progress", step.count[0] / step.count[1]);
    this.fit(false);
  }

  // A screen reader hears where we are whenever that changes. It could not keep up with playing.
  announce(position, text) {
    if (this.root.classList.contains("playing")) return (this.unsaid = [position, text]);
    const where = position.place === this.placeSaid ? "" : `${this.scene.where}. `;
    this.parts.spoken.textContent = where + text;
    this.placeSaid = position.place;
    this.unsaid = null;
  }

  drawScene(position, scene, script) {
    const { parts, fields } = this;
    this.scene = scene;
    this.root.dataset.chapter = scene.chapter;
    const trained = ["forward", "predict"].includes(scene.chapter);
    parts.epochIs.textContent = trained ? this.words.after_epoch : this.words.epoch_is;
    parts.heading.textContent = scene.heading;
    parts.diagram.innerHTML = fill(script.diagram, scene);
    this.lightable = parts.diagram.querySelectorAll("[data-at]");
    this.labels = parts.diagram.querySelectorAll("[data-label]");
    for (const name of ["epoch", "pattern"]) {
      if (!fields[name].matches(":focus")) fields[name].value = position[name];
    }
    if (!fields.scrub.matches(":active")) fields.scrub.value = position.epoch;
  }

  drawPhases(scene, script, step) {
    const { phases } = this.parts;
    const buttons = script.phases.map(([, name, start]) => `<button data-go="${start}">${name}</button>`);
    if (!["pattern", "stop"].includes(scene.chapter)) {
      buttons.push(`<button data-link="pattern">${this.words.resume}</button>`);
    } else if (script.waits) {
      buttons.push(`<button data-link="epoch_end">${this.words.epoch_end}</button>`);
    }
    const markup = buttons.join("");
    if (markup !== this.phasesMarkup) phases.innerHTML = this.phasesMarkup = markup; // keeps the focus
    script.phases.forEach(([phase], n) => {
      phases.children[n].ariaCurrent = phase === step.phase ? "step" : null;
    });
  }

  // Large matrices and long sums get smaller type, so that nothing scrolls or jumps.
  fit(afresh = true) {
    const { aside, lines } = this.parts;
    // Each try costs a layout, so a table like the last one starts from the last one's size.
    const cells = aside.querySelectorAll("td").length;
    const shape = `${cells} of ${Math.round(aside.textContent.length / (cells + 1))}`;
    if (afresh || shape !== this.shape || this.step?.cells) resize(aside, 1);
    this.shape = shape;
    resize(lines, 1);
    aside.classList.toggle("one-row", Boolean(this.step?.cells));
    shrink(aside, aside.parentElement);
    if (this.step?.cells && aside.size < SMALLEST_ROW) this.tryTwoRows(aside);
    reveal(aside.querySelector(".focus"), aside.parentElement);
    shrink(lines, lines);
  }

  tryTwoRows(aside) {
    const [inOneRow, fitted] = [aside.size, !spills(aside.parentElement)];
    aside.classList.remove("one-row");
    resize(aside, 1);
    shrink(aside, aside.parentElement);
    if (!fitted || aside.size > inOneRow) return;
    aside.classList.add("one-row");
    resize(aside, inOneRow);
    shrink(aside, aside.parentElement);
  }

  // A cell of the result lights the row and the column that made it.
  lightSum(cell) {
    const { lit } = this.step.cells[cell.dataset.cell];
    for (const each of this.parts.aside.querySelectorAll("[data-place]")) {
      each.classList.toggle("lit", lit.includes(Number(each.dataset.place)));
      each.classList.toggle("focus", each === cell);
    }
  }

  showSum(cell) {
    const { lines, spoken } = this.parts;
    const sum = this.step.cells[cell.dataset.cell];
    this.lightSum(cell);
    lines.lastElementChild.outerHTML = fill(sum.line, this.scene);
    spoken.textContent = fill(sum.spoken, this.scene);
    resize(lines, 1);
    shrink(lines, lines);
  }

  // Pointing at a term, a cell or an edge marks the same thing in the other two.
  point(target) {
    if (target?.matches?.("[data-cell]:not(.focus)")) this.showSum(target);
    const term = target?.closest?.(".line math");
    const at = (term?.querySelector('[data-at^="w"]') ?? target?.closest?.("[data-at]"))?.dataset.at;
    for (const part of this.root.querySelectorAll(".pointed")) part.classList.remove("pointed");
    if (!at) return;
    for (const part of this.root.querySelectorAll(`[data-at="${at}"]`)) part.classList.add("pointed");
  }
}
