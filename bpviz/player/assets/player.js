// The player: it keeps the position, and moves it along the links that Python sent.
//
// `ask(request)` tells Python where we are and what we hold; the answer comes to `receive`.
// Without `ask`, the player steps through just the scenes that it was given.

import { CELL, keyInCell } from "./cells.js";
import { skeleton } from "./controls.js";
import { copyText } from "./clipboard.js";
import { Screen, fill } from "./draw.js";
import { listenToKeys } from "./keys.js";
import { Store } from "./store.js";

const REST_MS = 150; // a report goes once the keys have rested this long,
const HELD_MS = 800; // and this often while one is held
const RETRY_MS = 600;
const STEP_MS = 1600;
const NOTICE_MS = 7000;

export class Player {
  store = new Store();
  stride = "number";
  speed = 1;
  asked = null; // the id of our last request
  waiting = false; // for the scene of `position`
  turnedTo = {}; // by network and layer, a unit that its large matrices show
  queued = []; // presses made meanwhile

  constructor(root, ask) {
    this.root = root;
    this.ask = ask;
    root.className = "bpviz-player";
    root.dataset.testid = "bpviz-player";
    root.tabIndex = -1; // it takes the focus from a part that is done with it, or that goes away
    root.addEventListener("click", (event) => this.clicked(event));
    root.addEventListener("change", ({ target }) => this.changed(target));
    root.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target.type === "number") root.focus();
    });
    root.addEventListener("keydown", (event) => keyInCell(event, (cell) => this.screen.reveal(cell)));
    root.addEventListener("focusin", ({ target }) => this.screen.point(target));
    root.addEventListener("pointerover", ({ target }) => this.screen.point(target));
    root.addEventListener("pointerleave", () => this.screen.point(null));
    root.addEventListener("pointerup", ({ target }) => target.name === "scrub" && target.blur());
    listenToKeys((action, repeat) => this.act(action, repeat), () => root.isConnected);
    // Streamlit merges updates made together, and a click merged into a report would be lost.
    const holdReport = () => this.reportTimer && this.reportSoon(true);
    document.addEventListener("pointerup", holdReport, true);
    this.watchRoom();
  }

  watchRoom() {
    const refit = () => this.screen?.resized();
    let room;
    // The player's own height is no news: on a phone, each step changes it.
    const measure = () => {
      const last = room;
      room = `${this.root.clientWidth} ${this.root.matches(".narrow") || innerHeight}`;
      if (room !== last) refit();
    };
    new ResizeObserver(() => requestAnimationFrame(measure)).observe(this.root);
    addEventListener("resize", measure);
    document.fonts.addEventListener("loadingdone", refit);
    document.fonts.load('1em "bpviz math"').then(refit);
  }

  receive(data) {
    if (data.view.lang !== this.lang) this.build(data);
    if (data.token !== this.token) this.store.scenes.clear();
    this.token = data.token;
    this.network = data.network;
    this.words = data.words;
    this.store.add(data, !this.ask);

    // Python's position is stale if we have moved since it last heard from us.
    const upToDate = data.answers === this.asked && !this.reportTimer;
    if (upToDate || data.jump !== this.jump || !this.position) {
      this.position = data.position;
      this.detail = data.view.detail;
      this.waiting = false;
    }
    this.jump = data.jump;
    if (data.notice && data.notice.id !== this.noticed) this.notify(data.notice.text);
    this.noticed = data.notice?.id;

    const { fields, parts } = this.screen;
    this.root.classList.toggle("in-matrices", data.in_matrices);
    fields.detail.checked = this.detail === "weight";
    fields.epoch.max = fields.scrub.max = parts.epochs.textContent = data.epochs;
    fields.pattern.max = parts.patterns.textContent = data.patterns;
    this.show();
    if (this.waiting && upToDate) this.report();
    else if (data.partial || this.waiting) this.reportSoon();
    clearTimeout(this.retryTimer); // a report is lost if the page changes just then
    if (!upToDate) this.retryTimer = setTimeout(() => this.reportSoon(), RETRY_MS);
    while (!this.waiting && this.queued.length) this.move(this.queued.shift());
  }

  build(data) {
    this.root.lang = this.lang = data.view.lang;
    this.root.innerHTML = skeleton(data);
    this.root.classList.toggle("offline", !this.ask);
    this.screen = new Screen(this.root, data.words, Boolean(this.ask));
    this.screen.fields.stride.value = this.stride;
    this.screen.fields.speed.value = this.speed;
  }

  show() {
    const found = this.store.find(this.position);
    this.waiting = !found;
    if (!found || (found.scene === this.shown?.scene && found.step === this.shown.step && this.screen.scene)) return;
    this.shown = found;
    this.screen.draw(this.position, found);
  }

  go(position) {
    if (!this.ask && !this.store.find(position)) {
      this.play(false);
      this.screen.drawCounters(this.position);
      return this.notify(this.words.outside);
    }
    this.position = position;
    this.show();
    if (this.waiting) this.report();
    else this.reportSoon();
  }

  move(direction) {
    const side = direction > 0 ? 1 : 0;
    const within = this.shown.step.moves[this.stride]?.[side];
    const onward = within ? { ...this.position, step: within } : this.shown.scene.moves[this.stride][side];
    if (onward) this.go({ ...onward, step: onward.step ?? this.position.step });
    else this.play(false);
  }

  act(action, repeat) {
    if (action === "play") return this.play(!this.playing);
    if (action === "present") {
      if (!document.fullscreenEnabled) return;
      return document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    }
    if (!this.shown) return;
    if (action === "copy") {
      const copied = copyText(fill(this.shown.step.latex, this.shown.scene), this.root);
      return this.notify(this.words[copied ? "copied" : "not_copied"]);
    }
    if (["start", "end", "epoch_end"].includes(action)) return this.go(this.shown.scene.links[action]);
    const direction = action === "forward" ? 1 : -1;
    if (!this.waiting) this.move(direction);
    else if (!repeat) this.queued.push(direction);
  }

  play(on) {
    const tick = () => (this.root.isConnected ? this.act("forward", true) : this.play(false));
    clearInterval(this.playing);
    this.playing = on && setInterval(tick, STEP_MS / this.speed);
    this.root.classList.toggle("playing", Boolean(on));
    this.root.querySelector("[data-act=play]").ariaPressed = Boolean(on);
    if (!on && this.screen.unsaid) this.screen.announce(...this.screen.unsaid);
  }

  clicked({ target, detail: byPointer }) {
    if (this.screen.reveal(target)) return;
    const control = target.closest(`button, [data-turn], ${CELL}`);
    if (!control) return;
    const { act, go, link, turn, weight } = control.dataset;
    if (act) this.act(act);
    if (go) this.go({ ...this.position, step: go });
    if (link) this.go(this.shown.scene.links[link]);
    if (turn) this.turn(...turn.split(":"));
    if (weight && this.ask) {
      if (byPointer) this.root.focus({ preventScroll: true });
      this.detail = "weight";
      this.go({ ...this.position, step: weight });
    }
  }

  // To the units or patterns behind a matrix's dots.
  turn(layer, number) {
    if (!this.ask) return this.notify(this.words.corner);
    if (layer === "pattern") return this.jumpTo("pattern", Number(number));
    (this.turnedTo[this.network] ??= {})[layer] = number;
    this.report();
  }

  changed(field) {
    const { name, value } = field;
    if (name === "stride") this.stride = value;
    if (name === "speed") {
      this.speed = Number(value);
      this.play(this.playing);
    }
    if (name === "detail") this.detail = field.checked ? "weight" : "matrix";
    if (name === "stride" || name === "detail") this.report();
    if (name === "epoch" || name === "pattern" || name === "scrub") {
      const counter = name === "scrub" ? "epoch" : name;
      const number = Math.min(Math.max(Math.round(value || this.position[counter]), 1), field.max);
      this.jumpTo(counter, (field.value = number));
    }
  }

  jumpTo(counter, number) {
    const { chapter, links } = this.shown.scene;
    const leaves = chapter === "weights" || (chapter === "stop" && counter === "pattern");
    const from = leaves ? links.pattern : this.position;
    const to = { ...from, [counter]: number };
    const [kind, , , fed] = from.place.split("/");
    this.go({ ...to, place: [kind, to.epoch, to.pattern, fed].join("/") });
  }

  notify(text) {
    const { notice } = this.screen.parts;
    notice.textContent = text;
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
  }

  reportSoon(afresh) {
    if (!this.ask) return;
    if (afresh || !this.reportTimer) this.reportBy = performance.now() + HELD_MS;
    clearTimeout(this.reportTimer);
    const wait = Math.min(REST_MS, this.reportBy - performance.now());
    this.reportTimer = setTimeout(() => this.report(), wait);
  }

  report() {
    clearTimeout(this.reportTimer);
    this.reportTimer = null;
    this.asked = Math.random().toString(36).slice(2);
    const { asked: id, position, stride, detail, token, jump, turnedTo } = this;
    this.ask?.({ id, position, stride, detail, token, jump, turnedTo, known: this.store.known() });
  }
}
