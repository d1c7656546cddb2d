// Browsers break no line inside a formula. One that is wider than its line is set again as several.

const MATHML = "http://www.w3.org/1998/Math/MathML";

export function breakWideFormulas(lines) {
  const room = lines.clientWidth - 2 * parseFloat(getComputedStyle(lines).paddingLeft);
  // The parts of a broken formula join the list, and may be too wide in their turn.
  const formulas = [...lines.querySelectorAll("math")];
  for (const formula of formulas) {
    const { width } = formula.getBoundingClientRect();
    if (width <= room && formula.scrollWidth <= room) continue;
    const parts = span("", ...partsOf(formula.firstElementChild));
    if (!parts.children.length) continue;
    formulas.push(...parts.querySelectorAll("math"));
    formula.replaceWith(...parts.children);
  }
}

function partsOf(node) {
  const [first, second, ...others] = node.children;
  switch (node.localName) {
    case "mrow":
      return runs([...node.children]).map((run) => math(node, ...run));
    case "mfrac":
      return [span("fraction", span("line", math(null, first)), span("line", math(null, second)))];
    case "msqrt":
      return [math(null, text("√[")), math(null, first), math(null, text("]"))];
    case "msup": // the power stays on the closing bracket
      if (first.children.length < 2) return [];
      node.replaceChildren(first.lastElementChild, second, ...others);
      return [math(null, first), math(null, node)];
    case "munder":
      return [span("labelled", span("line", math(null, first)), math(null, second))];
    default:
      return [];
  }
}

// A sign stays with what follows it, so that it keeps its spaces.
function runs(nodes) {
  const found = [];
  for (const node of nodes) {
    if (node.previousElementSibling?.matches("mo[form]") && nodes.length > 2) found.at(-1).push(node);
    else found.push([node]);
  }
  return found;
}

// `row` lends its colour.
function math(row, ...nodes) {
  const formula = document.createElementNS(MATHML, "math");
  formula.setAttribute("displaystyle", "true");
  const isLoneSign = nodes.length === 1 && nodes[0].matches("mo[form]"); // Firefox gives it no space
  if (isLoneSign) formula.append(text(`\u00a0${nodes[0].textContent}\u00a0`));
  else if (nodes.length === 1 && !row?.attributes.length) formula.append(nodes[0]);
  else formula.appendChild(row.cloneNode(false)).append(...nodes);
  return formula;
}

function text(content) {
  return Object.assign(document.createElementNS(MATHML, "mtext"), { textContent: content });
}

function span(className, ...parts) {
  const made = Object.assign(document.createElement("span"), { className });
  made.append(...parts);
  return made;
}
