// A table that has no room hides whole columns or rows, the farthest from the cell in use first.
// The nearest hidden one on each side stays, as dots that lead to it.

const NUMBER = "td:not(.side, .foot, :empty)"; // the others head a row or a column
const WAYS = ["column", "row"];

export const DOTS = ".column-dots, .row-dots";

export function unfold(aside) {
  for (const cell of aside.querySelectorAll(".column-folded, .row-folded")) {
    for (const way of WAYS) cell.classList.remove(`${way}-folded`, `${way}-dots`);
  }
}

// Hides one more column or row. Returns false if there is none left to hide.
export function foldOnce(aside, inUse, forWidth) {
  const tables = [...aside.querySelectorAll("table")];
  // Narrower tables take fewer rows of the frame.
  const isStacked = tables.some((table) => box(table).top >= box(tables[0]).bottom);
  const ways = forWidth ? ["column"] : isStacked ? WAYS : ["row"];
  return ways.some((way) => {
    const extent = (table) => box(table)[way === "column" ? "width" : "height"];
    return tables.sort((a, b) => extent(b) - extent(a)).some((table) => fold(table, way, inUse));
  });
}

const box = (part) => part.getBoundingClientRect();

function fold(table, way, inUse) {
  const all = way === "column" ? columns(table) : [...table.rows].map((row) => [...row.cells]);
  const lines = all.filter((cells) => cells.some((cell) => cell.matches(NUMBER)));
  const shown = [...lines.keys()].filter((n) => !lines[n][0].classList.contains(`${way}-folded`));
  if (shown.length < 2) return false;
  const holdsNumbers = (cells) => cells.some((cell) => cell.matches(`${NUMBER}:not(.gap)`));
  const used = lines.findIndex((cells) => cells.includes(inUse));
  const kept = used < 0 ? lines.findIndex(holdsNumbers) : used;
  if (kept - shown[0] > shown.at(-1) - kept) shown.shift();
  else shown.pop();
  lines.forEach((cells, n) => {
    for (const { classList } of cells) {
      classList.toggle(`${way}-folded`, !shown.includes(n));
      classList.toggle(`${way}-dots`, n === shown[0] - 1 || n === shown.at(-1) + 1);
    }
  });
  return true;
}

function columns(table) {
  const found = [];
  for (const row of table.rows) {
    let n = 0;
    for (const cell of row.cells) {
      (found[n] ??= []).push(cell);
      n += cell.colSpan;
    }
  }
  return found.filter(Boolean);
}
