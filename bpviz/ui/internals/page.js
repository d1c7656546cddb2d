// What our scripts need to know of Streamlit's page.

const byKey = (key) => document.querySelector(`.st-key-${CSS.escape(key)}`);

export const chartOf = (key) => byKey(key)?.querySelector(".js-plotly-plot");
export const buttonOf = (key) => byKey(key)?.querySelector("button");
export const hasUnusedUpload = () => Boolean(document.querySelector("[data-testid=stFileChip]"));
export const hasFailedUpload = () => Boolean(document.querySelector("[data-testid=stFileChipIconError]"));

// The name that Python gave a text box, or nothing if this is not one.
export function boxName(element) {
  const box = element?.matches?.(":is(.stTextInput, .stTextArea) :is(input, textarea)") && element.closest(".stElementContainer");
  return box ? box.className.match(/st-key-(\w+)--/)?.[1] : undefined;
}

export function onReconnect(listener) {
  const connected = ({ target }) => target.dataset.testConnectionState === "CONNECTED";
  new MutationObserver((changes) => changes.some(connected) && listener()).observe(document.body, {
    subtree: true,
    attributeFilter: ["data-test-connection-state"],
  });
}

export function mendHabits() {
  // On a phone the sidebar covers the page, and Streamlit leaves it open after a page is chosen.
  document.addEventListener("click", ({ target }) => {
    if (innerWidth > 768 || !target.closest?.("[data-testid=stSidebarNavLink]")) return;
    document.querySelector("[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button")?.click();
  });

  // Escape would close a dialog before its box has sent what was typed.
  const leaveBox = ({ key, target }) => key === "Escape" && boxName(target) && target.closest("[role=dialog]")?.focus();
  window.addEventListener("keydown", leaveBox, true);

  // A dragged slider would keep the focus, and a clicker would go on changing the setting.
  let dragged;
  document.addEventListener("pointerdown", ({ target }) => (dragged = target.closest?.(".stSlider")), true);
  const letGo = () => dragged?.contains(document.activeElement) && document.activeElement.blur();
  for (const event of ["pointerup", "click"]) document.addEventListener(event, () => setTimeout(letGo), true);
}
