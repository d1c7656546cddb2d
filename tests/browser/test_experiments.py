import csv
import re

import docx
from playwright.sync_api import expect

from tests.browser.actions import at_rest, click, open_list, open_page, reload, select, upload

TABLE = '[data-testid="stDataFrame"]'


def run(page, values):
    page.get_by_role("textbox", name="Values", exact=True).fill(values)
    page.get_by_role("button", name="Run").click()


def test_a_dot_opens_that_very_run(visit):
    page = visit("/experiments", TABLE)
    expect(page.get_by_text("the differences could be noise")).to_be_visible()
    page.locator(".scatterlayer .trace").nth(1).locator(".point").nth(21).click(force=True)
    picked = page.get_by_text(re.compile(r"α = 0.3, trial 2 \(seed 2\)")).inner_text()
    epochs = re.search(r"after (\d+) epochs", picked)[1]
    page.get_by_role("button", name="Open in Step through").click()
    expect(page.get_by_test_id("bpviz-summary")).to_contain_text(f"at epoch {epochs}:")
    page.get_by_role("link", name="Experiments").click()
    expect(page.get_by_text(picked)).to_be_visible()
    expect(page.get_by_text("from earlier settings")).to_have_count(0)


def test_a_cell_opens_its_trial_and_bad_input_keeps_the_results(visit):
    page = visit("/experiments", TABLE)
    run(page, "0.9:0.1:0.1")
    expect(page.get_by_text("is reversed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert (
        len(list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))) == 90
    )
    page.get_by_role("button", name="Results chapter").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Results in Word").click()
    assert 1 + 9 in [len(table.rows) for table in docx.Document(download.value.path()).tables]
    page.keyboard.press("Escape")
    page.get_by_text("test rows: each trial").click()
    picked = page.get_by_text("α = 0.1, trial 1 (seed 1)")
    for _ in range(20):  # the grid is a canvas, which ignores clicks until it has been drawn
        page.locator(TABLE).nth(1).click(position={"x": 65, "y": 50}, delay=100)
        page.wait_for_timeout(1000)
        if picked.count():
            break
    expect(picked).to_be_visible()
    page.get_by_role("button", name="Open in Train").click()
    expect(page).to_have_url(re.compile(r"/train\?.*alpha=0\.1"))


def test_a_large_study_leaves_room_for_others_and_can_be_stopped(visit):
    page = visit(
        "/experiments?format=1&data=iris&target_error=0&max_epochs=20000", "text=Press Run"
    )
    page.get_by_role("spinbutton", name="Trials").fill("1000")
    run(page, "0.1, 0.2")
    expect(page.get_by_text(re.compile(r"[1-9]\d* of 2000 trials finished"))).to_be_visible()
    expect(visit("/experiments", TABLE).get_by_text("could be noise")).to_be_visible()
    page.get_by_role("button", name="Stop and keep").click()
    expect(page.get_by_text(re.compile(r"Stopped after \d+ of 2000"))).to_be_visible()
    expect(page.locator(TABLE)).to_be_visible()


def test_a_second_file_is_the_test_and_windows_are_compared_in_folds(visit):
    def months(rows):
        lines = (f"{2014 + n // 12}-{n % 12 + 1:02},{500 + n * 37 % 23}" for n in rows)
        return "\n".join(["month,sales", *lines]).encode()

    page = visit("/data", "text=Upload")
    at_rest(page)
    upload(page, ("sales.csv", months(range(96))))
    expect(page.get_by_text("sales.csv:")).to_be_visible()
    click(page, "Split and scaling", "radio")
    select(page, "Test rows", "a second file")
    expect(page.get_by_text("It needs the same columns")).to_be_visible()
    upload(page, ("test.csv", months(range(96, 108))))
    expect(page.get_by_text("chosen beforehand (12 in all)")).to_be_visible()
    reload(page)
    select(page, "Test rows", "from a date")
    expect(page.get_by_role("textbox", name="First date")).to_have_value("2019-12-01")
    open_page(page, "Experiments")
    expect(page.get_by_text("On the validation rows the best mean")).to_be_visible()
    for label, option in (("Vary", "Window"), ("Repeat by", "Folds")):
        at_rest(page)
        select(page, label, option)
    page.get_by_role("spinbutton", name="Folds").fill("3")
    click(page, "Run")
    expect(page.get_by_text("(25 in all) are in no fold")).to_be_visible()


def test_the_paper_and_another_reading_of_it(visit):
    page = visit("/experiments", TABLE)
    page.get_by_text("Kholis's paper").click()
    one_unit = page.locator(".bpviz-paper table").nth(2).locator("tbody tr").first.locator("td")
    expect(one_unit.nth(0)).to_have_text("64.1")
    expect(one_unit.nth(1)).to_have_text(re.compile(r"^6\d\.\d"))
    expect(page.get_by_text(re.compile(r"^Conclusion \d"))).to_have_count(4)
    open_list(page.get_by_role("combobox", name="Decision rule"))
    page.get_by_role("option", name="the largest output wins").click()
    expect(one_unit.nth(1)).to_have_text(re.compile(r"^9\d\.\d"))
