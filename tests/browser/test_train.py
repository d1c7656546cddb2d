import json
import re

import pytest
from playwright.sync_api import expect

import bpviz
from bpviz.player.address import Look
from tests.browser.actions import address_has, at_step, open_page, select, slide

REWIND = "[data-testid=bpviz-rewind][data-epoch]"
PICTURE = "document.querySelector('.st-key-picture_chart .js-plotly-plot')"
CURVE = "document.querySelector('.st-key-curve_chart .js-plotly-plot')"


def test_rewinding_moves_the_picture_and_opens_that_epoch(visit):
    page = visit("/train?picture=surface", REWIND)
    page.wait_for_function(f"{PICTURE}?.data && {CURVE}?.data")
    page.get_by_label("Rewind to an epoch").fill("12")
    run = bpviz.train(bpviz.load("iris"))
    w = run.trace(12, 105).W_new[2, 2]
    page.wait_for_function(
        f"{PICTURE}?.data?.at(-1).x[0] === {w} && {CURVE}?.data?.at(-1).x[0] === 12"
    )
    address_has(page, "rewind=12")
    expect(visit(page.url, REWIND).locator(REWIND)).to_have_attribute("data-epoch", "12")
    page.get_by_role("button", name="Step through from here").click()
    at_step(page, "/13/1//x.0.-.-")


def test_playing_runs_to_the_end(visit):
    page = visit("/train?max_epochs=8&rewind=2", REWIND)
    page.get_by_role("button", name="Play or pause").click()
    expect(page.locator(REWIND)).to_have_attribute("data-epoch", "8")


def test_pins_are_labelled_by_what_differs_and_outlast_a_page_switch(visit):
    page = visit("/train", REWIND)
    page.get_by_role("button", name=re.compile("Pin$")).click()
    table = page.get_by_test_id("bpviz-pins").locator("tbody th")
    expect(table).to_have_count(1)
    slide(page, "Momentum")
    expect(table).to_have_text(["━ μ = 0.2", "━ μ = 0.25 (now)"])
    expect(page.locator(".st-key-curve_chart")).to_contain_text("μ = 0.25")
    open_page(page, "Step through")
    at_step(page, "x.0.-.-")
    address_has(page, "momentum=0.25")
    open_page(page, "Train")
    expect(table).to_have_count(2)
    page.get_by_role("button", name="Unpin").click()
    expect(table).to_have_count(0)


def test_a_misread_row_is_a_click_from_its_forward_pass(visit):
    page = visit("/train", REWIND)
    select(page, "Picture", "Confusion matrix")
    button = page.get_by_role("button", name="virginica → versicolor").first
    row = re.search(r"row (\d+)", button.inner_text())[1]
    button.click()
    at_step(page, f"forward/75/1/{row}/x.0.-.-")
    expect(page.locator("[data-part=heading]")).to_contain_text("virginica")


@pytest.mark.parametrize("picture", Look.picture.options)
def test_every_picture_draws(visit, picture):
    page = visit(f"/train?picture={picture}&data=moons&hidden=4x3", REWIND)
    page.wait_for_selector(".st-key-picture_chart .main-svg")
    page.get_by_label("Rewind to an epoch").fill("0")
    expect(page.locator(f"{REWIND} output")).to_have_text("Before training")


def test_a_long_run_shows_progress_and_can_be_stopped_and_kept(visit):
    page = visit("/train?hidden=20x20&max_epochs=1000000&target_error=0", ".js-plotly-plot")
    expect(page.get_by_text("Training: epoch")).to_be_visible()
    page.get_by_role("button", name="Stop and keep").click()
    expect(page.get_by_test_id("bpviz-summary")).to_contain_text("Stopped by you at epoch")


def test_a_link_with_a_bad_value_names_it_and_keeps_the_rest(visit):
    page = visit("/?alpha=0.7&momentum=![x](http://127.0.0.1:9/x.png)")
    expect(page.get_by_role("alert")).to_contain_text("momentum must be a number from 0")
    assert page.get_by_role("alert").locator("a, img").count() == 0
    address_has(page, "alpha=0.7&momentum=0.2")


def test_saving_and_opening(visit, tmp_path):
    page = visit("/?data=xor&alpha=0.85&hidden=3x2&max_epochs=50")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("bpviz --host 0.0.0.0")
    expect(page.get_by_alt_text("A QR code")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the experiment").click()
    saved, newer = tmp_path / "saved.json", tmp_path / "newer.json"
    download.value.save_as(saved)
    newer.write_text(json.dumps(json.loads(saved.read_text()) | {"format": 2}))

    other = visit()
    other.get_by_role("button", name="Share").click()
    other.locator("input[type=file]").set_input_files(newer)
    expect(other.get_by_role("dialog")).to_contain_text("by a newer bpviz")
    other.locator("input[type=file]").set_input_files(saved)
    expect(other).to_have_url(page.url)


def test_typed_weights_and_patterns(visit):
    page = visit("/?data=han-kamber")
    page.get_by_role("button", name="Type a problem").click()
    expect(page.get_by_label("w₁₁: z₁ → y₁")).to_have_value("-0.3")
    page.get_by_role("radio", name="Matrices").click()
    page.get_by_label("x: one pattern").fill("0,5 0 1")
    page.get_by_label("W: 3 × 1").fill("0,1\nabc\n-0,2")
    page.get_by_label("W: 3 × 1").blur()
    page.get_by_role("button", name="Use this problem").click()
    expect(page.get_by_role("dialog")).to_contain_text("W: row 2, column 1")
    expect(page.get_by_label("x: one pattern")).to_have_value("0,5 0 1")
    page.get_by_label("W: 3 × 1").fill("0,1\n0.75\n-0,2")
    page.get_by_role("button", name="Use this problem").click()
    address_has(page, "[[0.1],[0.75],[-0.2]]")
    address_has(page, "[[0.5,0.0,1.0]]")


def test_what_is_too_large_for_a_link_says_so_on_both_ends(visit, tmp_path):
    data = {"inputs": [[n / 7, n / 3] for n in range(300)], "targets": [[0.5]] * 300}
    file = tmp_path / "large.json"
    file.write_text(json.dumps({"format": 1, "data": data, "settings": {"max_epochs": 2}}))
    page = visit()
    page.get_by_role("button", name="Share").click()
    page.locator("input[type=file]").set_input_files(file)
    address_has(page, "data=file")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("too large for a link")
    expect(visit(page.url).get_by_role("alert")).to_contain_text("too large for a link")


def test_a_pinned_optimizer_races_one_that_rejects_steps(visit):
    page = visit("/train?picture=surface", REWIND)
    page.get_by_role("button", name=re.compile("Pin$")).click()
    table = page.get_by_test_id("bpviz-pins").locator("tbody th")
    expect(table).to_have_count(1)
    select(page, "Optimizer", "Adaptive rate (traingda)")
    expect(table).to_have_text(["━ sgd · α = 0.2", "━ traingda · α = 0.01 (now)"], timeout=90_000)
    expect(page.get_by_role("slider", name="Momentum")).to_have_count(0)

    iris = bpviz.load("iris")
    runs = [bpviz.train(iris, bpviz.Settings(optimizer=name)) for name in ("sgd", "traingda")]
    page.get_by_label("Rewind to an epoch").fill("12")
    expect(page.locator(REWIND)).not_to_have_attribute("data-epoch", str(runs[1].kept_epoch))
    epoch = int(page.locator(REWIND).get_attribute("data-epoch"))
    places = [float(run.snapshot(epoch).weights[1][2, 2]) for run in runs]
    page.wait_for_function(f"String({PICTURE}?.data?.at(-1).x) === String({places})")

    select(page, "Curve", "Learning rate")
    rejected = (runs[1].curves()["rejected"].nonzero()[0] + 1).tolist()
    crosses = f"{CURVE}?.data?.find((trace) => trace.name === 'rejected step')"
    assert rejected
    page.wait_for_function(
        f"{CURVE}?.layout?.yaxis?.title?.text === 'Learning rate' &&"
        f" String({crosses}?.x) === String({rejected})"
    )
