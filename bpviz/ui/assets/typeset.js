// Shows the HTML and MathML that Python wrote.

export default function ({ data, parentElement }) {
  const place =
    parentElement.querySelector(".bpviz-typeset") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "bpviz-typeset" }));
  place.innerHTML = data;
}
