"""The app without a mouse, and what a screen reader hears of it."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import bpviz
from bpviz.explain.view import View
from tests.browser.actions import at_step, press
from tests.browser.tour import AT_REST
from tests.harness import PLAYER

SPOKEN = f"{PLAYER} [aria-live]"
TRACE = bpviz.train(bpviz.load("iris")).trace(1, 1)

# A table's cells are drawn on a canvas, and a switch's input is hidden in its label.
FOCUSED = """() => {
  const part = document.activeElement;
  const { x, y, width, height } = (part.closest("canvas, label") ?? part).getBoundingClientRect();
  return [part.tagName, part.ariaLabel ?? part.textContent, [x, y, x + width, y + height]];
}"""


def in_grey(page):
    return Image.open(io.BytesIO(page.screenshot(type="jpeg", quality=90))).convert("L")


@pytest.mark.parametrize(
    ("path", "ready", "start", "last"),
    [
        ("/?step=dW.2.-.-", ".js-plotly-plot", "[data-testid=stSkipToContent]", "Chart data"),
        ("/train?picture=mistakes", ".stDataFrame canvas", ".stMain", "row 135"),
    ],
)
def test_tab_crosses_the_page_and_every_stop_shows(visit, path, ready, start, last):
    page = visit(path, ready, height=1100, reduced_motion="reduce")
    page.evaluate(AT_REST)
    untouched, names = in_grey(page), []
    page.locator(start).focus()
    for _ in range(90):
        press(page, "Tab")
        tag, name, box = page.evaluate(FOCUSED)
        if tag == "BODY":
            break
        around = np.add(box, (-12, -12, 12, 12)).tolist()
        before, after = (np.int16(shot.crop(around)) for shot in (untouched, in_grey(page)))
        assert tag == "MAIN" or (np.abs(after - before) > 70).sum() > 50, name
        names.append(name)
    assert tag == "BODY"
    assert last in names[-1]


def test_each_step_is_announced_and_its_place_when_that_changes(visit):
    page = visit()
    spoken, number = page.locator(SPOKEN), View().number
    expect(spoken).to_contain_text("Epoch 1, pattern 1, row 17 (setosa).")
    expect(spoken).to_contain_text(f"x₄ = {number(TRACE.x[3])}; t₁ = 1")
    page.get_by_role("button", name="Forward (").press(" ")
    expect(spoken).to_contain_text(f"z_in₁ = {number(TRACE.z_in[0])}")
    assert spoken.text_content().startswith("Hidden unit 1 adds up")
    expect(page.get_by_role("columnheader", name="z₂")).to_be_visible()
    page.get_by_role("button", name="To the end").press("Enter")
    expect(spoken).to_contain_text("Epoch 75, end of the epoch.")
    expect(spoken).to_contain_text("training stops")


def test_playing_is_quiet_until_it_pauses(visit):
    page = visit()
    before = page.locator(SPOKEN).text_content()
    page.locator("[name=speed]").select_option("10")
    press(page, " ")
    expect(page.locator(PLAYER)).not_to_have_attribute("data-phase", "forward")
    assert page.locator(SPOKEN).text_content() == before
    page.get_by_role("button", name="Play or pause", pressed=True).press("Enter")
    expect(page.locator(SPOKEN)).to_contain_text(page.locator(".result").text_content())


def test_arrows_choose_a_matrix_cell_and_enter_opens_it(visit):
    page = visit("/?step=dW.2.-.-")
    page.get_by_role("button", name="Update", exact=True).focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight"):
        press(page, key)
    at_step(page, "dW.2.-.-")
    expect(page.locator(".edge.pointed")).to_have_attribute("data-at", "w2.2.3")
    press(page, "Enter")
    expect(page.locator(".result")).to_have_text(View().number(TRACE.dW[2, 2]))
    expect(page.locator('[data-weight="dW.2.2.3"]')).to_be_focused()


def test_other_controls_keep_their_keys_and_the_focus(visit):
    page = visit()
    press(page, "Tab")
    page.locator("[name=stride]").press("ArrowRight")
    expect(page.locator("[name=stride]")).to_have_value("layer")
    page.get_by_role("radio", name="English").press("ArrowRight")
    expect(page.get_by_role("radio", name="Indonesia")).to_be_focused()
    copy = page.get_by_role("button", name="Copy this step")
    copy.press(" ")
    expect(copy).to_be_focused()
    press(page, "Shift+ArrowRight")
    for name in ("Export", "Share"):
        opener = page.get_by_role("button", name=name)
        opener.press("Enter")
        page.get_by_role("dialog").get_by_role("button").first.wait_for()
        for key in ("Tab", "PageDown", "Escape"):
            press(page, key)
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(opener).to_be_focused()
    at_step(page, "/1/1//x.0.-.-")
    press(page, "PageDown")
    at_step(page, "/1/1//z.1.-.2")


def test_the_scrubber_says_where_it_is(visit):
    page = visit("/train", "[data-epoch]")
    scrubber = page.get_by_role("slider", name="Rewind to an epoch")
    scrubber.press("Home")
    expect(scrubber).to_have_attribute("aria-valuetext", "Before training")
    for key in ("ArrowRight", "ArrowRight"):
        press(page, key)
    expect(page.locator("[data-epoch]")).to_have_attribute("data-epoch", "2")
    press(page, "Tab")
    press(page, "Enter")
    at_step(page, "/3/1//x.0.-.-")


def test_a_trial_is_picked_in_the_table_as_by_a_click_on_its_dot(visit):
    page = visit("/experiments", ".stDataFrame canvas")
    page.locator("summary", has_text="test rows: each trial").press("Enter")
    expect(page.get_by_test_id("data-grid-canvas")).to_have_count(2)
    page.evaluate(AT_REST)
    page.get_by_test_id("data-grid-canvas").nth(1).focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        page.evaluate(AT_REST)
        press(page, key)
    expect(page.get_by_text("α = 0.2, trial 2 (seed 2)")).to_be_visible()


def test_a_practice_verdict_is_announced_with_its_line(visit):
    page = visit("/practice", ".givens math")
    page.get_by_role("textbox", name="z₂").fill("7")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("z₂: ✗")
