// A matrix whose cells open their own steps, or give their sums, is one stop for the Tab key. Arrows move inside it.

export const CELL = "[data-weight], [data-cell]";
const WAYS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// Returns the cell that the Tab key reaches, if there is one.
export function offerCells(aside, hint) {
  const cell = aside.querySelector(`:is(${CELL}).focus`) ?? aside.querySelector(CELL);
  if (!cell) return null;
  Object.assign(cell.closest("table"), { role: "grid", ariaLabel: hint });
  cell.tabIndex = 0;
  return cell;
}

export function keyInCell(event, reveal) {
  const { key, target: cell } = event;
  if (!cell.matches(CELL) || !(key in WAYS || key === "Enter" || key === " ")) return;
  event.preventDefault();
  if (!(key in WAYS)) return cell.click();
  const [down, across] = WAYS[key];
  const next = cell.closest("table").rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + across];
  if (next) reveal(next);
  if (next?.matches("[data-turn]")) next.click();
  if (!next?.matches(CELL)) return;
  next.tabIndex = 0;
  next.focus();
  cell.removeAttribute("tabindex");
}
