// Hands the player's code to player.js, whichever of the two the page loads first.

import { Player } from "./player.js";

// On a phone the sidebar covers the page, and Streamlit leaves it open after a page is chosen.
function closeSidebar({ target }) {
  if (innerWidth > 768 || !target.closest?.("[data-testid=stSidebarNavLink]")) return;
  document.querySelector("[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button")?.click();
}

export default function () {
  document.addEventListener("click", closeSidebar);
  (window.bpvizCode ??= Promise.withResolvers()).resolve(Player);
}
