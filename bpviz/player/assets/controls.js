// The player's fixed parts. Python sends every word.

export const STRIDES = ["number", "layer", "phase", "pattern", "epoch"];
const SPEEDS = [0.5, 1, 2, 4, 10];
const ICONS = {
  start: "M6 5v14M19 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  forward: "M9 5l7 7-7 7",
  end: "M18 5v14M5 5l9 7-9 7z",
  copy: "M9 9h11v11H9zM5 15V4h11",
  present: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

const icon = (name) =>
  `<svg class="icon icon-${name}" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;

export function skeleton({ words, view }) {
  const button = (name, icons = icon(name)) =>
    `<button data-act="${name}" title="${words[name]}" aria-label="${words[name]}">${icons}</button>`;
  const counter = (name) =>
    `<label class="${name}"><span data-part="${name}Is">${words[`${name}_is`]}</span> <input name="${name}" type="number" min="1">
     <span class="of">/ <span data-part="${name}s"></span></span></label>`;
  const options = (values, text) => values.map((v) => `<option value="${v}">${text(v)}</option>`);
  return `
    <div class="head">
      <div class="where">${counter("epoch")}${counter("pattern")}<span data-part="heading"></span></div>
      <nav data-part="phases" aria-label="${words.phases}"></nav>
    </div>
    <div class="stage">
      <div data-part="diagram"></div>
      <div class="frame"><div data-part="aside"></div></div>
      <p data-part="notice" role="status"></p>
    </div>
    <div class="equation">
      <div class="meaning"><p data-part="sentence"></p><span data-part="source"></span>${button("copy")}</div>
      <div data-part="lines"></div>
    </div>
    <div class="controls">
      <div class="buttons">
        ${button("start")}${button("back")}${button("play", icon("play") + icon("pause"))}
        ${button("forward")}${button("end")}
      </div>
      <label>${words.stride} <select name="stride">${options(STRIDES, (s) => words[s]).join("")}</select></label>
      <select name="speed" title="${words.speed}" aria-label="${words.speed}">
        ${options(SPEEDS, (s) => `${s.toLocaleString(view.lang)}×`).join("")}
      </select>
      <label class="detail"><input name="detail" type="checkbox"> ${words.detail}</label>
      <input name="scrub" type="range" min="1" title="${words.scrub}" aria-label="${words.scrub}">
      <button class="link" data-link="scaling">${words.scaling}</button>
      <button class="link" data-link="weights">${words.weights}</button>
      ${document.fullscreenEnabled ? button("present") : ""}
    </div>
    <div data-part="spoken" aria-live="polite" aria-atomic="true"></div>`;
}
