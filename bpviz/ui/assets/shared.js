// The large, fixed code. The small components get it from here, whichever the page loads first.

import { Player } from "../../player/assets/player.js";
import * as page from "../internals/page.js";
import { Tab } from "./tab.js";

export default function ({ setStateValue }) {
  if (!window.bpvizTab) page.mendHabits();
  const tab = (window.bpvizTab ??= new Tab());
  tab.send = (news) => setStateValue("news", news);
  (window.bpvizCode ??= Promise.withResolvers()).resolve({ Player, page, tab });
}
