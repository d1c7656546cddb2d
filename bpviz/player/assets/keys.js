// The keyboard and a presenter's clicker, heard from anywhere on the page.

const ACTIONS = {
  ArrowRight: "forward",
  PageDown: "forward",
  ArrowLeft: "back",
  PageUp: "back",
  " ": "play",
  f: "present",
  F: "present",
  e: "epoch_end",
  E: "epoch_end",
};
const OPEN_LIST = "[role=combobox][aria-expanded=true], [role=listbox], [role=menu]";
const TYPED_IN = `input:not([type=checkbox], [type=radio], [role=combobox]), textarea, canvas,
  [contenteditable], [role=slider], ${OPEN_LIST}`;
// These keep the arrows and the space bar for someone who reached them with the Tab key.
const ARROWED = `select, input:not([type=checkbox]), [role=radio], [role=tab], .bpviz-player [tabindex="0"]`;
const PRESSED = `button, a, summary, input, [role=button], [role=switch], ${ARROWED}`;

export function listenToKeys(act, isOnPage) {
  let tabbed = true;
  const isOthers = (target, key) =>
    document.querySelector("[role=dialog]") ||
    target.closest(TYPED_IN) ||
    (tabbed && !key.startsWith("Page") && target.closest(key === " " ? PRESSED : ARROWED));

  const onKey = (event) => {
    const { key, repeat } = event;
    const [action, target] = [ACTIONS[key], event.composedPath()[0]];
    tabbed ||= key === "Tab";
    if (!action || event.altKey || event.ctrlKey || event.metaKey || !isOnPage()) return;
    if (event.shiftKey && !["present", "epoch_end"].includes(action)) return; // it selects text, or scrolls back
    if (target.closest && isOthers(target, key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!repeat || action === "forward" || action === "back") act(action, repeat);
  };
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("pointerdown", () => (tabbed = false), true);
}
