// Passes Python's latest report on the workspace to the tab.

export default function ({ data, parentElement }) {
  document.body.style.colorScheme = getComputedStyle(parentElement).colorScheme; // for dialogs
  (window.bpvizCode ??= Promise.withResolvers()).promise.then(({ tab }) => tab.hear(data));
}
