// The keyboard and a presenter's clicker, heard from anywhere on the page.

const ACTIONS = {
  ArrowRight: "forward",
  PageDown: "forward",
  ArrowLeft: "back",
  PageUp: "back",
  " ": "play",
  f: "present",
  F: "present",
};
// These use the keys themselves.
const OWN_KEYS = `input:not([type=checkbox]), textarea, select, canvas, [contenteditable],
  [role=slider], [role=combobox], [role=listbox], [role=radio], [role=radiogroup], [role=tab],
  [role=menu], [role=dialog]`;
const OWN_SPACE = "button, a, summary, input, [role=button], [role=switch]";

export function listenToKeys(act, signal) {
  const onKey = (event) => {
    const action = ACTIONS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    const target = event.composedPath()[0];
    if (target.closest?.(OWN_KEYS) || (action === "play" && target.closest?.(OWN_SPACE))) return;
    event.preventDefault();
    if (!event.repeat || action === "forward" || action === "back") act(action, event.repeat);
  };
  document.addEventListener("keydown", onKey, { signal });
}
