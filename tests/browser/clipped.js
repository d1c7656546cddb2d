// Runs in a page whose iframe holds an offline player. Returns what is cut, hidden or too small.
async ([screens, steps]) => {
  const iframe = document.querySelector("iframe");
  const page = iframe.contentDocument;
  const player = page.querySelector(".bpviz-player");
  const faults = [];
  const frame = () => new Promise(requestAnimationFrame);
  const box = (part) => part.getBoundingClientRect();
  const style = (part) => iframe.contentWindow.getComputedStyle(part);
  const seen = (selector) => [...player.querySelectorAll(selector)].filter((part) => box(part).width && style(part).fontSize !== "0px");
  const within = (a, b) => a.left > b.left - 1.5 && a.right < b.right + 1.5 && a.top > b.top - 3 && a.bottom < b.bottom + 3;
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const press = (data) => {
    const button = player.appendChild(page.createElement("button"));
    Object.assign(button.dataset, data);
    button.click();
    button.remove();
  };

  function* check() {
    const whole = box(player);
    if (page.documentElement.scrollWidth > iframe.clientWidth) yield "the page scrolls sideways";
    for (const [room, parts] of [
      [".frame", ".frame :is(td, th, figcaption, p, mn)"],
      ["[data-part=lines]", "[data-part=lines] :is(mn, mi, .result)"],
      [".head", ".head :is(input, button, span)"],
      [".controls", ".controls > *"],
    ]) {
      const part = player.querySelector(room);
      const outer = box(part).width ? box(part) : whole;
      if (!within(outer, whole)) yield `${room} is out of the player`;
      if (part.scrollWidth > part.clientWidth + 2 || part.scrollHeight > part.clientHeight + 3) yield `${room} scrolls`;
      for (const each of seen(parts)) if (!within(box(each), outer)) yield `${each.textContent} is cut`;
    }
    for (const part of seen("[data-part=heading], .where input")) {
      if (part.scrollWidth > part.clientWidth + 1) yield "the heading is cut";
    }
    for (const [least, parts] of [[12, ".frame td"], [14, ".result mn"], [11, ".frame th, .note, .label, small"]]) {
      for (const part of seen(parts)) if (parseFloat(style(part).fontSize) < least) yield `${part.textContent} is too small`;
    }
    for (const text of seen("[data-label].shown:not(.away *), .curve text")) {
      const { left, right } = box(text.ownerSVGElement);
      if (box(text).left < left - 1 || box(text).right > right + 1) yield `${text.textContent} is cut in a picture`;
      const type = parseFloat(style(text).fontSize) * text.getScreenCTM().a;
      if (type < 8.5) yield `${text.textContent} is too small in a picture`;
    }
    const readings = seen(".curve text:not(.tick)").map(box);
    if (readings.some((a) => readings.some((b) => a !== b && overlap(a, b)))) yield "the curve's numbers overlap";
    if (seen(".frame .focus").length < player.querySelectorAll(".frame .focus").length) yield "the cell in use is hidden";
    if (seen("[data-part=diagram]").some((diagram) => box(diagram).height < 100)) yield "the diagram has no room";
  }

  await page.fonts.load('1em "bpviz math"');
  for (const [width, height] of screens) {
    Object.assign(iframe.style, { width: `${width}px`, height: `${height}px` });
    for (let n = 0; n < 4; n++) await frame();
    for (const [link, step] of steps) {
      if (!player.dataset.step.startsWith(link)) press({ link: { pattern: "start", stop: "end" }[link] ?? link });
      press({ go: step });
      if (!player.dataset.step.endsWith(step)) faults.push(`${step} was not reached`);
      const [fault] = check();
      if (fault) faults.push(`${width}×${height} ${step}: ${fault}`);
    }
  }
  return faults;
}
