// navigator.clipboard is missing on plain http, which is how a classroom reaches the lecturer.

export function copyText(text, parent) {
  const box = Object.assign(document.createElement("textarea"), { value: text });
  box.style.cssText = "position: fixed; opacity: 0";
  const focused = document.activeElement;
  parent.append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused?.focus({ preventScroll: true });
  return copied;
}
