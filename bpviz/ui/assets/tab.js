// The browser's side of the workspace. It keeps what Python reports, and hands it to a new session.
//
// The index is in sessionStorage, which belongs to this tab alone, and its parts are on the shelf.
// While a part is on its way there, the old session still has it; failing that, the last index
// whose parts were all shelved is kept too.

import * as page from "../internals/page.js";
import { download } from "./download.js";
import * as shelf from "./shelf.js";

const KEPT = "bpviz.workspace";
const LEFT = "bpviz.left"; // what the server had not yet taken in when the page was left
const RENEW_MS = 60 * 60 * 1000;
const RETRY_MS = 3000;
const MOST_FAILURES = 3; // to fetch a part, before the page says that work is not being kept

export class Tab {
  latest = null; // Python's last report
  stored = null; // the last one whose parts are all on the shelf
  whole = null; // the index and parts of that, or of the last page's
  held = new Set(); // parts on the shelf
  tooLarge = new Set(); // parts that it refused
  fetched = new Set(); // downloads
  fetching = 0; // how many of them are still on their way
  typed = {}; // by box
  failures = 0;
  canKeep = true;
  status = "restoring";

  constructor() {
    const noteTyping = ({ target }) => page.boxName(target) && (this.typed[page.boxName(target)] = target.value);
    document.addEventListener("input", noteTyping, true);
    document.addEventListener("visibilitychange", () => this.noteWhatIsLeft());
    addEventListener("pagehide", () => ((this.isGone = true), this.noteWhatIsLeft()));
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    addEventListener("beforeunload", (event) => this.status === "saving" && event.preventDefault());
    page.onReconnect(() => {
      this.hadUpload = page.hasUnusedUpload(); // a new session empties the uploader
      this.tell({ uploadFailed: page.hasFailedUpload() }); // one that got through is sent along
    });
    setInterval(() => this.renew(), RENEW_MS);
    for (const sign of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(sign, () => this.putOffRest(), { capture: true, passive: true });
  }

  hear(report) {
    if (this.latest && this.latest.session !== report.session) {
      // The server restarted, or forgot a tab that slept. Start as after any reload.
      if (this.status !== "restoring") this.writeAddress();
      this.show("restoring");
      return location.reload();
    }
    if (this.latest?.at > report.at) return;
    const isFirst = !this.latest;
    this.latest = report;
    this.hadUpload = false;
    this.putOffRest();
    document.documentElement.lang = report.lang;
    if (isFirst) this.greet();
    if (this.status === "restoring" && this.kept && !report.greeted) return;
    if (this.status === "restoring") this.resume();
    if (report.waiting) return;
    this.writeAddress();
    const focused = page.boxName(document.activeElement);
    this.typed = focused in this.typed ? { [focused]: document.activeElement.value } : {};
    this.store();
    for (const download of report.downloads) this.download(download);
  }

  // In place: Streamlit's own way would add a Back entry for every step.
  writeAddress() {
    const search = `?${this.latest.query}`;
    if (location.search !== search) history.replaceState(history.state, "", location.pathname + search);
  }

  greet() {
    const arrival = performance.getEntriesByType("navigation")[0]?.type;
    try {
      [this.kept, this.left] = [KEPT, LEFT].map((key) => JSON.parse(sessionStorage.getItem(key)));
    } catch {} // storage is switched off, which the first attempt to store will tell
    // A duplicated tab starts with a copy of this storage, and must not release the first one's parts.
    this.id = ((arrival === "reload" || this.left?.isGone) && this.kept?.tab) || Math.random().toString(36).slice(2);
    if (!this.kept) {
      this.greeting = "nothing kept";
      this.renew();
      return this.latest.waiting && this.tell();
    }
    const isLink = arrival === "navigate" || location.search !== `?${this.kept.query}`;
    document.documentElement.style.setProperty("--restoring", JSON.stringify(this.kept.restoring));
    this.show("restoring");
    const { session, index, parts, earlier } = this.kept;
    this.whole = earlier === undefined ? { index, parts } : earlier;
    this.handOver({ session, index, earlier: earlier?.index, is_link: isLink, ...this.left });
  }

  async handOver(arrival) {
    const send = async (name, body) => {
      const { status } = await this.request(`part/${name}`, { method: "PUT", body });
      if (status >= 500) throw new Error("The server is not ready");
    };
    this.held = await shelf.claim(this.id, this.claimed()).catch(() => new Set());
    try {
      for (const name of this.held) await send(name, await shelf.get(name).catch(() => ""));
      await send("arrival", JSON.stringify(arrival));
      this.greeting = "handed over";
      this.tell();
    } catch {
      setTimeout(() => this.handOver(arrival), RETRY_MS); // what is kept stays until the server has it
    }
  }

  resume() {
    this.show("kept");
    if (this.kept && Object.keys(this.left?.typed ?? {}).length) setTimeout(() => this.tell(), 500); // to act on it
    this.noteWhatIsLeft();
  }

  async store() {
    try {
      if (this.storing) return this.writeIndex();
      this.storing = true;
      await this.storeAll().finally(() => (this.storing = false));
    } catch {
      this.noteIfKept(false);
    }
  }

  async storeAll() {
    while (this.stored !== this.latest) {
      const report = this.latest;
      const missing = this.writeIndex();
      if (missing.length && (await this.shelve(missing))) continue;
      if (missing.length) {
        if (report !== this.latest) continue;
        if (++this.failures >= MOST_FAILURES) this.noteIfKept(false);
        return setTimeout(() => this.store(), RETRY_MS);
      }
      const released = this.whole?.parts.some((name) => !report.parts.includes(name));
      [this.stored, this.whole, this.failures] = [report, { index: report.index, parts: report.parts }, 0];
      if (released) await this.renew();
    }
    this.noteIfKept(!this.hasNoShelf);
  }

  // Gives the parts that are not on the shelf yet.
  writeIndex() {
    const { session, index, parts, query, restoring } = this.latest;
    const missing = parts.filter((name) => !this.held.has(name));
    const earlier = missing.length ? this.whole : undefined;
    sessionStorage.setItem(KEPT, JSON.stringify({ tab: this.id, session, index, parts, query, restoring, earlier }));
    return missing;
  }

  claimed() {
    const unread = this.stored ? [] : (this.kept?.parts ?? []);
    return [...unread, ...(this.whole?.parts ?? []), ...this.latest.parts];
  }

  // False if the server could not be reached, or has moved on. Throws if the browser refuses.
  async shelve(names) {
    if (names.some((name) => this.tooLarge.has(name))) throw new Error("No room");
    this.show("saving");
    await shelf.claim(this.id, this.claimed());
    for (const name of names) {
      const content = await this.request(`part/${name}`).then((found) => found.ok && found.arrayBuffer()).catch(() => null);
      if (!content) return false;
      this.tooLarge.add(name);
      await shelf.put(name, content);
      this.tooLarge.delete(name);
      this.held.add(name);
    }
    return true;
  }

  async renew() {
    const names = this.claimed();
    try {
      const held = await shelf.claim(this.id, names);
      if (!this.storing && names.some((name) => this.held.has(name) && !held.has(name))) this.stored = null;
      this.held = held;
    } catch {
      this.hasNoShelf = true;
      this.noteIfKept(false);
    }
    if (this.status !== "restoring") this.store();
  }

  async download(asked) {
    if (this.fetched.has(asked.id)) return;
    this.fetched.add(asked.id);
    this.fetching += 1;
    const hasFailed = await download(asked, (options) => this.request(`download/${asked.id}`, options));
    this.fetching -= 1;
    this.putOffRest();
    if (hasFailed) this.tell(); // Python has the reason
  }

  putOffRest() {
    clearTimeout(this.restTimer);
    if (this.latest?.restAfter) this.restTimer = setTimeout(() => this.rest(), 1000 * this.latest.restAfter);
  }

  // The server may forget the workspace, but only if all of it is surely here.
  async rest() {
    const [report, timer] = [this.latest, this.restTimer];
    await this.renew();
    const isKept = this.canKeep && this.stored === report && report.parts.every((name) => this.held.has(name));
    if (!isKept || this.fetching || timer !== this.restTimer) return;
    this.noteWhatIsLeft();
    this.tell({ restsAt: report.at });
  }

  noteWhatIsLeft() {
    if (this.status === "restoring" && !this.stored) return; // the last page's note is still needed
    try {
      const typed = { ...this.latest.unsent, ...this.typed };
      const upload_lost = this.hadUpload || page.hasUnusedUpload();
      sessionStorage.setItem(LEFT, JSON.stringify({ typed, upload_lost, isGone: this.isGone }));
    } catch {} // the page says so already
  }

  noteIfKept(canKeep) {
    if (this.status !== "restoring") this.show(canKeep ? "kept" : "refused");
    if (canKeep === this.canKeep) return;
    this.canKeep = canKeep;
    this.tell();
  }

  show(status) {
    this.status = document.documentElement.dataset.kept = status;
  }

  // It also makes Streamlit send every widget's value, and draw the page again.
  tell(news) {
    if (this.latest) this.send({ ...news, canKeep: this.canKeep, greeting: this.greeting, at: Math.random() });
  }

  request(path, options) {
    return fetch(`bpviz-tab/${path}`, { ...options, headers: { "Bpviz-Session": this.latest.session } });
  }
}
