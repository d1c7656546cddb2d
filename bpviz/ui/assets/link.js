// A link and its copy button. Streamlit's own does nothing on plain http, which is what a room has.

import { copyText } from "../../player/assets/clipboard.js";

export default function ({ data, parentElement }) {
  parentElement.querySelector(".bpviz-link")?.remove();
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = make("button", { type: "button", textContent: data.copy, ariaLive: "polite" });
  button.onclick = () => {
    if (copyText(data.address, parentElement)) button.textContent = data.copied;
    button.focus();
  };
  const row = make("div", { className: "bpviz-link" });
  row.append(make("code", { textContent: data.address }), button);
  parentElement.append(row);
}
