// The scrubber under the Train page's charts. It swaps in frames that Python has worked out.

const FRAME_MS = 110;
const REPORT_MS = 350;

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const rewind = (parentElement.rewind ??= build(parentElement));
  Object.assign(rewind, { frames: data.frames, run: data.run, setStateValue, setTriggerValue });
  const { slider, play, open } = rewind;
  slider.ariaLabel = data.words.scrub;
  play.ariaLabel = play.title = data.words.play;
  open.textContent = data.words.open;
  if (rewind.token !== data.token) {
    rewind.token = data.token;
    rewind.stop();
    slider.max = data.frames.length - 1;
    slider.value = data.start;
    rewind.caption();
  }
  return () => rewind.root.isConnected || rewind.stop();
}

function build(parent) {
  const root = Object.assign(document.createElement("div"), { className: "bpviz-rewind" });
  root.dataset.testid = "bpviz-rewind";
  root.innerHTML = `<button class="play"></button><input type="range" min="0">
    <output aria-live="off"></output><button class="open"></button><small></small>`;
  parent.append(root);
  const [play, slider, output, open, more] = root.children;
  const frame = () => rewind.frames[slider.value];
  let playing, reporting, drawing, page;

  (window.bpvizCode ??= Promise.withResolvers()).promise.then((code) => (page = code.page));
  const redraw = (key, change) => {
    const chart = page?.chartOf(key);
    if (chart) window.Plotly.react(chart, chart.data.map(change), chart.layout);
  };
  const draw = () => {
    drawing = null;
    const { traces, epoch } = frame();
    redraw("picture_chart", (trace, n) => (traces[n] ? { ...trace, ...traces[n] } : trace));
    redraw("curve_chart", (trace) => (trace.meta === "cursor" ? { ...trace, x: [epoch, epoch] } : trace));
    rewind.caption();
  };
  const report = () => rewind.setStateValue("place", { epoch: frame().epoch, run: rewind.run, token: rewind.token });
  const moved = () => {
    drawing ??= requestAnimationFrame(draw);
    clearTimeout(reporting);
  };
  const letGo = () => (reporting = setTimeout(report, REPORT_MS));

  const rewind = {
    root, play, slider, open,
    caption() {
      const { text, epoch } = frame();
      output.textContent = slider.ariaValueText = text;
      more.textContent = frame().more;
      root.dataset.epoch = epoch;
    },
    stop() {
      clearInterval(playing);
      clearTimeout(reporting);
      playing = null;
      play.ariaPressed = root.classList.toggle("playing", false);
    },
  };
  const pause = () => (rewind.stop(), letGo());
  slider.oninput = () => (rewind.stop(), moved());
  slider.onchange = letGo;
  open.onclick = () => (rewind.stop(), rewind.setTriggerValue("open", { epoch: frame().epoch, run: rewind.run }));
  play.onclick = () => {
    if (playing) return pause();
    if (slider.value === slider.max) slider.value = 0;
    moved();
    play.ariaPressed = root.classList.toggle("playing", true);
    playing = setInterval(() => {
      if (!root.isConnected) return rewind.stop();
      slider.stepUp();
      moved();
      if (slider.value === slider.max) pause();
    }, FRAME_MS);
  };
  return rewind;
}
