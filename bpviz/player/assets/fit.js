// Makes a step fit its room, so that no number is cut and none is too small to read.
// Type shrinks first. Past the smallest type, a formula breaks, a table folds, and the diagram
// shows only the layers in use.

import { breakWideFormulas } from "./breaks.js";
import { foldOnce, unfold } from "./folds.js";

const SMALLEST_CELL_PX = 12;
const SMALLEST_LINE_PX = 14; // its subscripts are smaller still
const SMALLEST_DIAGRAM_PX = 10;
const SMALLEST_SHARE = 0.6; // of the player's own type, which is large for a room
const ONE_ROW_SHARE = 0.88; // matrices that need smaller type than this may take two rows
const SHRINK = 0.92;
const NARROW_PX = 640;
const SHORT_PX = 450;
const SCROLL_BAR_PX = 20;

const typeOf = (part) => parseFloat(getComputedStyle(part).fontSize);
const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
const spills = (box) => tooWide(box) || box.scrollHeight > box.clientHeight + 2;

export class Fitter {
  constructor(root, { aside, lines, diagram }) {
    Object.assign(this, { root, aside, lines, diagram, frame: aside.parentElement });
  }

  // By the player's own width, since a sidebar may take half of the screen.
  chooseLayout() {
    const { classList, clientWidth } = this.root;
    const narrow = clientWidth < NARROW_PX + SCROLL_BAR_PX * classList.contains("narrow");
    classList.toggle("narrow", narrow);
    classList.toggle("short", innerHeight < SHORT_PX);
    classList.toggle("flowing", narrow || innerHeight < SHORT_PX);
    this.shape = null;
  }

  fitLines() {
    const { root, lines } = this;
    root.classList.remove("long-lines");
    lines.style.fontSize = "";
    if (this.shrink(lines, lines, SMALLEST_LINE_PX)) return;
    breakWideFormulas(lines);
    root.classList.toggle("long-lines", spills(lines));
  }

  fitAside() {
    const { root, aside, frame } = this;
    // Each try costs a layout, so a table like the last one starts from the last one's size.
    const cells = aside.querySelectorAll("td").length;
    const shape = `${cells} of ${Math.round(aside.textContent.length / (cells + 1))} in ${frame.clientHeight}`;
    const inMatrices = root.classList.contains("wide");
    if (shape !== this.shape || inMatrices) {
      aside.style.fontSize = "";
      root.classList.remove("large-table");
    }
    this.shape = shape;
    unfold(aside);
    aside.classList.toggle("one-row", inMatrices && !root.classList.contains("narrow"));
    let fits = this.shrink(aside, frame, SMALLEST_CELL_PX);
    const flows = root.classList.contains("flowing");
    if (!flows && inMatrices) fits = this.tryTwoRows(fits);
    else if (!flows && !fits && tooWide(frame) && this.diagramType(0.4 * frame.parentElement.clientWidth) >= SMALLEST_CELL_PX) {
      root.classList.add("large-table"); // it leaves the diagram two fifths
      aside.style.fontSize = "";
      fits = this.shrink(aside, frame, SMALLEST_CELL_PX);
    }
    if (!fits) this.foldAround(aside.querySelector(".focus"));
  }

  fitDiagram({ box, layers }) {
    const svg = this.diagram.firstElementChild;
    svg.dataset.whole ??= svg.getAttribute("viewBox");
    const room = this.diagram.clientWidth;
    const isClose = room > 0 && this.diagramType(room) < SMALLEST_DIAGRAM_PX;
    const shown = isClose ? box : svg.dataset.whole;
    if (shown === svg.getAttribute("viewBox")) return;
    svg.setAttribute("viewBox", shown);
    for (const part of svg.querySelectorAll("[data-layer]")) {
      part.classList.toggle("away", isClose && !layers.includes(Number(part.dataset.layer)));
    }
  }

  foldAround(cell) {
    const { aside, frame } = this;
    unfold(aside);
    while (spills(frame) && foldOnce(aside, cell, tooWide(frame)));
  }

  // Returns whether it fits.
  shrink(part, box, leastPx) {
    if (!spills(box)) return true;
    const least = Math.max(leastPx, SMALLEST_SHARE * typeOf(this.root));
    for (let size = typeOf(part); size > least; ) {
      size = Math.max(least, size * SHRINK);
      part.style.fontSize = `${size}px`;
      if (!spills(box)) return true;
    }
    return false;
  }

  tryTwoRows(fitsOneRow) {
    const { aside, frame } = this;
    const inOneRow = typeOf(aside);
    if (fitsOneRow && inOneRow >= ONE_ROW_SHARE * typeOf(this.root)) return true;
    aside.classList.remove("one-row");
    aside.style.fontSize = "";
    const fits = this.shrink(aside, frame, SMALLEST_CELL_PX);
    if (!fitsOneRow || (fits && typeOf(aside) > inOneRow)) return fits;
    aside.classList.add("one-row");
    aside.style.fontSize = `${inOneRow}px`;
    return true;
  }

  // The size of its numbers, if the whole diagram were this wide.
  diagramType(width) {
    const svg = this.diagram.firstElementChild;
    const [, , ownWidth] = (svg.dataset.whole ?? svg.getAttribute("viewBox")).split(" ");
    return (typeOf(svg.querySelector("[data-label]")) * width) / ownWidth;
  }
}
