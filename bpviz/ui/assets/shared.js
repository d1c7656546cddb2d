// Hands the player's code to player.js, whichever of the two the page loads first.

import { Player } from "./player.js";

export default function () {
  (window.bpvizCode ??= Promise.withResolvers()).resolve(Player);
}
