// Puts one step on screen. Nothing is worked out here: the blanks are filled with Python's text.

import { offerCells } from "./cells.js";
import { Fitter } from "./fit.js";
import { DOTS } from "./folds.js";

export const fill = (markup, scene) => markup.replace(/\ue000(\d+)\ue001/g, (_, n) => scene.values[n]);

export class Screen {
  constructor(root, words, opensCells) {
    this.root = root;
    this.opensCells = opensCells;
    this.words = words;
    this.parts = {};
    for (const part of root.querySelectorAll("[data-part]")) this.parts[part.dataset.part] = part;
    this.fields = {};
    for (const field of root.querySelectorAll("[name]")) this.fields[field.name] = field;
    this.fitter = new Fitter(root, this.parts);
    this.fitter.chooseLayout();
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
    this.fit();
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
    this.drawCounters(position, (field) => field.matches(field === fields.scrub ? ":active" : ":focus"));
  }

  drawCounters({ epoch, pattern }, isInHand = () => false) {
    for (const [name, number] of Object.entries({ epoch, pattern, scrub: epoch })) {
      if (!isInHand(this.fields[name])) this.fields[name].value = number;
    }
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

  fit() {
    this.fitter.fitLines(); // first, since long lines take room from the stage
    this.fitter.fitAside();
    this.fitter.fitDiagram(this.step.close_up);
  }

  resized() {
    this.fitter.chooseLayout();
    if (this.step) this.fit();
  }

  // Returns whether `target` was folded away.
  reveal(target) {
    const cell = target.closest(DOTS);
    if (cell) this.fitter.foldAround(cell);
    return Boolean(cell);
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
    this.fitter.fitLines();
    if (this.root.classList.contains("long-lines")) this.fitter.foldAround(cell);
  }

  // Pointing at a term, a cell or an edge marks the same thing in the other two.
  point(target) {
    if (target?.matches?.(`[data-cell]:not(.focus, ${DOTS})`)) this.showSum(target);
    const term = target?.closest?.(".line math");
    const at = (term?.querySelector('[data-at^="w"]') ?? target?.closest?.("[data-at]"))?.dataset.at;
    for (const part of this.root.querySelectorAll(".pointed")) part.classList.remove("pointed");
    if (!at) return;
    for (const part of this.root.querySelectorAll(`[data-at="${at}"]`)) part.classList.add("pointed");
  }
}
