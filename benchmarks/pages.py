"""The Step through and Train pages in Chromium, from the user's action to the painted frame."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.data import LARGE, table
from benchmarks.figure import Figure, percentile
from bpviz import Settings
from tests.harness import PLAYER, chromium, served

REWIND = "[data-testid=bpviz-rewind][data-epoch]"
KEPT = "sessionStorage['bpviz.workspace']"
KEY_REPEAT = 1 / 30

# From each `event` until what every selector finds has changed and the frame is painted.
STOPWATCH = """([event, selectors]) => {
  const read = (selector) => {
    const found = document.querySelector(selector);
    if (found?.matches(".js-plotly-plot")) {
      const drawn = found.querySelectorAll(".scatterlayer path, image");
      return [...drawn].map((part) => part.getAttribute("d") + part.getAttribute("href") +
        part.getAttribute("transform")).join();
    }
    return found && found.dataset.step + found.textContent;
  };
  window.times = [];
  window.addEventListener(event, ({ timeStamp }) => {
    const before = selectors.map(read);
    const look = () => {
      if (selectors.some((selector, n) => read(selector) === before[n])) {
        return requestAnimationFrame(look);
      }
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => times.push(performance.now() - timeStamp);
      afterPaint.port2.postMessage(0);
    };
    requestAnimationFrame(look);
  }, true);
}"""


def figures() -> Iterator[Figure]:
    with chromium() as browser:
        with served() as (address, _):
            yield from _stepping(browser, address)
            yield from _training(browser, address)
            for path in ("", "train", "experiments", "data", "practice", "lessons"):
                taken = _first_paint(browser, f"{address}/{path}")
                yield Figure(f"First paint of /{path}", taken, "s", 1, 0.4)
        yield _bare_streamlit(browser)


def _open(browser: Browser, address: str, ready: str, settle: int = 2000) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address)
    page.wait_for_function(f"document.querySelector({ready!r})", timeout=120_000)
    page.wait_for_timeout(settle)
    return page


def _stepping(browser: Browser, address: str) -> Iterator[Figure]:
    for name, query, stride, targets in (
        ("Iris, by number", "", "number", (30, 16)),
        ("Iris, by pattern", "", "pattern", (30, 16)),
        ("4-64-32-3, by number", "hidden=64x32&max_epochs=5", "number", ()),
    ):
        page = _open(browser, f"{address}/?{query}", PLAYER)
        page.locator("[name=stride]").select_option(stride)
        page.wait_for_timeout(1000)
        page.evaluate(STOPWATCH, ["keydown", [PLAYER]])
        start = time.perf_counter()
        for n in range(300):
            time.sleep(max(0, start + n * KEY_REPEAT - time.perf_counter()))
            page.keyboard.down("ArrowRight")
        p95 = percentile(page.evaluate("times"), 95)
        yield Figure(f"Held key to paint, p95: {name}", p95, "ms", *targets)
        page.close()

    page = _open(browser, f"{address}/?step=dW.2.-.-", PLAYER)
    changed = [f"{PLAYER} [data-part=lines]", ".st-key-curve .js-plotly-plot"]
    yield Figure("Slider release to new curve and numbers", _slide(page, changed), "ms", 200, 100)

    page = _open(browser, f"{address}/data?step=dW.2.-.-", ".stDataFrame")
    large = {"name": "large.csv", "mimeType": "", "buffer": table(LARGE).encode()}
    page.locator("input[type=file]").set_input_files(large)
    page.wait_for_function(f"{KEPT}.includes('large.csv')")
    page.wait_for_selector("html[data-kept=kept]", state="attached")
    start = time.perf_counter()
    page.reload()
    page.get_by_text("100,000 rows").first.wait_for()
    yield Figure(
        "Reload with a 100,000 × 20 table, to the Data page", time.perf_counter() - start, "s"
    )
    page.get_by_role("button", name="Iris flowers").click()
    page.get_by_role("link", name="Step through").click()
    page.wait_for_selector(PLAYER)
    page.wait_for_timeout(2000)
    name = "The slider again, with that table in the workspace"
    yield Figure(name, _slide(page, changed), "ms", 200, 100)


def _training(browser: Browser, address: str) -> Iterator[Figure]:
    charts = [f".st-key-{key}_chart .js-plotly-plot" for key in ("curve", "picture")]
    page = _open(browser, f"{address}/train", REWIND)
    yield Figure(
        "Train: slider release to new curve and picture", _slide(page, charts), "ms", 300, 200
    )

    for name in Settings.optimizer.options[1:]:
        slider = "α" if Settings(optimizer=name).update_rule.uses("alpha") else "hidden units"
        page = _open(browser, f"{address}/train?optimizer={name}", REWIND)
        yield Figure(
            f"The same with `{name}`, dragging {slider}", _slide(page, charts), "ms", 300, 200
        )

    page = _open(browser, f"{address}/train", REWIND)
    page.get_by_label("Rewind to an epoch").focus()
    page.evaluate(STOPWATCH, ["input", charts])
    for _ in range(60):
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(100)
    yield Figure(
        "Train: scrub to redraw, p95", percentile(page.evaluate("times"), 95), "ms", 100, 30
    )
    page.close()


def _slide(page: Page, changed: list[str]) -> float:
    """The median over twelve drags of the first slider, each to a value not yet trained."""
    slider = page.get_by_test_id("stSliderThumbValue").first
    page.evaluate(STOPWATCH, ["pointerup", changed])
    for n in range(12):
        box = slider.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] + 6
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 8, y, steps=2)
        page.wait_for_timeout(50)
        page.mouse.up()
        page.wait_for_function(f"times.length > {n}")
        page.wait_for_timeout(600)
    median = percentile(page.evaluate("times"), 50)
    page.close()
    return median


def _first_paint(browser: Browser, address: str) -> float:
    """A new tab with the browser's cache warm, until the page's own content is there."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    content = f"{PLAYER}, .stMain :is(.stButton, .stSelectbox, .stMarkdown, .stFileUploader)"
    times = []
    for _ in range(6):
        page = context.new_page()
        page.goto(address, wait_until="commit")
        shown = f"document.querySelector({content!r}) && performance.now()"
        times.append(page.wait_for_function(shown).json_value() / 1000)
        page.wait_for_timeout(1200)
        page.close()
    context.close()
    return percentile(times[1:], 50)


def _bare_streamlit(browser: Browser) -> Figure:
    """What the browser needs for Streamlit itself, which no page of ours can beat."""
    with tempfile.TemporaryDirectory() as folder:
        app = Path(folder, "bare.py")
        app.write_text("import streamlit; streamlit.button('A button')")
        run = f"['run', {str(app)!r}, '--server.headless=true', '--server.port', sys.argv[-1]]"
        serve = f"import sys; from streamlit.web.cli import main; main({run})"
        with served((sys.executable, "-c", serve)) as (address, _):
            name = "First paint of a Streamlit app with one button"
            return Figure(name, _first_paint(browser, address), "s")
