"""Everyday jobs, done twice: a second data set, upload, row, link or problem."""

import csv
import json
import re
import zipfile
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import bpviz
from bpviz.explain.view import View
from bpviz.practice.worksheets import worksheets
from bpviz.sources.experiment_file import write_experiment
from tests.browser.actions import (
    address_has,
    at_rest,
    at_step,
    click,
    in_use,
    open_list,
    open_page,
    press,
    reload,
    select,
    slide,
    slider_shows,
    upload,
    use,
)
from tests.harness import PLAYER
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student
from tests.workspace.tools import table

REWIND = "[data-testid=bpviz-rewind][data-epoch]"
TABLE = '[data-testid="stDataFrame"]'
ALPHA = "Learning rate α"


def main(page):
    return page.get_by_test_id("stMain")


def summary(page):
    return page.get_by_test_id("bpviz-summary")


def test_other_data_and_then_a_slider_gives_a_new_run(visit):
    page = visit("/train", REWIND)
    for title, name in (("A noisy curve", "curve"), ("Iris flowers", "iris")):
        use(page, title)
        slide(page, "Hidden units")
        data = bpviz.load(name)
        units = bpviz.train(data, bpviz.Settings(max_epochs=1)).settings.hidden[0] + 1
        run = bpviz.train(data, bpviz.Settings(hidden=units))
        expect(summary(page)).to_contain_text(View().number(run.error))
        in_use(page, title)


def test_a_table_and_then_the_same_with_one_more_row(visit):
    page = visit("/data", TABLE)
    for rows in (40, 41):
        upload(page, ("mine.csv", table(rows)))
        expect(main(page)).to_contain_text(f"{rows} rows")
    click(page, "Results", "radio")
    expect(main(page)).to_contain_text("Confusion matrix")
    in_use(page, "mine.csv (41×2)")


def test_a_cut_off_copy_stands_beside_the_table_and_the_way_back_is_one_click(visit):
    page = visit("/data", TABLE)
    upload(page, ("mine.csv", table(60)))
    in_use(page, "mine.csv (60×2)")
    slide(page, ALPHA)
    slider_shows(page, ALPHA, "0.25")
    upload(page, ("mine.csv", table(30)))
    in_use(page, "mine.csv (30×2)")
    slider_shows(page, ALPHA, "0.2")
    page.get_by_role("button", name="mine.csv (60×2)").click()
    expect(main(page)).to_contain_text("60 rows")
    slider_shows(page, ALPHA, "0.25")

    use(page, "mine.csv (30×2)")
    page.get_by_role("button", name="Remove", exact=True).click()
    click(page, "Yes, take it off")
    in_use(page, "mine.csv (60×2)")
    expect(page.get_by_role("button", name="Yes, take it off")).to_be_hidden()


@pytest.mark.parametrize("name", ["wine", "elnino"])
def test_a_files_settings_stay_when_its_data_is_read_another_way(visit, name):
    file = write_experiment(bpviz.Experiment(bpviz.load(name), bpviz.Settings(alpha=0.05, seed=9)))
    page = visit("/data", TABLE)
    upload(page, ("saved.json", file.encode()))
    slider_shows(page, ALPHA, "0.05")
    for inputs in (11, 10):
        if name == "wine":
            inputs += 1
            main(page).get_by_role("button", name="Remove").first.click()
        else:
            main(page).get_by_role("spinbutton", name="Window").fill(str(inputs))
            page.keyboard.press("Tab")
        in_use(page, re.compile(rf"saved.json \(\d+×{inputs}\)"))
    slider_shows(page, ALPHA, "0.05")
    page.get_by_test_id("stSidebar").get_by_text("Learning", exact=True).click()
    expect(page.get_by_role("textbox", name="Seed")).to_have_value("9")


def test_a_second_predicted_row_has_its_own_numbers(visit):
    page = visit("/data", TABLE)
    click(page, "Predict", "radio")
    run = bpviz.train(bpviz.load("iris"))
    for first in (4.5, 7.5):
        main(page).get_by_role("textbox").first.fill(str(first))
        click(page, "Step through the forward pass")
        page.wait_for_selector(PLAYER)
        while "z_in.1.-.1" not in page.locator(PLAYER).get_attribute("data-step"):
            press(page, "ArrowRight")
        z_in = run.forward([first, *run.data.inputs[-1, 1:]]).z_in[0]
        expect(page.locator(".result")).to_have_text(View().number(z_in))
        open_page(page, "Data")
        expect(main(page).get_by_test_id("stMetric")).to_be_visible()


@pytest.mark.parametrize("epoch", [0, 5, 8])
def test_stepping_from_the_picture_starts_with_the_pictures_weights(visit, epoch):
    page = visit("/train?max_epochs=8", REWIND)
    page.get_by_label("Rewind to an epoch").fill(str(epoch))
    click(page, "Step through from here")
    at_step(page, "x.0.-.-")
    press(page, "ArrowRight")
    at_step(page, "z_in.1.-.1")
    bias = bpviz.train(bpviz.load("iris")).trace(epoch + 1, 1).V[0, 0]
    expect(page.locator("[data-part=lines]")).to_contain_text(View().number(bias))


def study_rows(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    return [(row["alpha"], row["seed"], row["epochs"]) for row in rows]


def test_run_after_a_look_at_a_trial_gives_the_same_table(visit):
    page = visit("/experiments", TABLE)
    before = study_rows(page)
    page.locator(".scatterlayer .trace").nth(1).locator(".point").nth(21).click(force=True)
    click(page, "Open in Train")
    in_use(page, "Trial 2: Iris flowers")
    open_page(page, "Experiments")
    click(page, "Run")
    at_rest(page)
    assert study_rows(page) == before


def test_a_stopped_runs_link_stops_there_too(visit):
    page = visit("/train?hidden=20x20&max_epochs=1000000&target_error=0", "text=Training: epoch")
    click(page, "Stop and keep")
    expect(summary(page)).to_contain_text("Stopped by you")
    address_has(page, "stopped=")
    stopped = summary(page).text_content()
    expect(summary(visit(page.url, REWIND))).to_have_text(stopped)
    reload(page)
    expect(summary(page)).to_have_text(stopped)
    page.get_by_role("button", name="Train on past epoch").click()
    expect(page.get_by_text("Training: epoch")).to_be_visible()


def homework(first_weight):
    fields = {
        "data": json.dumps({"inputs": [[1, 0]], "targets": [[1]]}),
        "weights": json.dumps(
            [[[first_weight, 0.2], [0.3, 0.4], [0.5, 0.6]], [[0.1], [0.2], [0.3]]]
        ),
        **{"scaling": "none", "order": "given", "train_fraction": 1, "max_epochs": 3},
    }
    return f"/practice?{urlencode(fields)}"


def first_answer(page):
    return page.locator(".st-key-line_z_in_1_-_1").get_by_role("textbox")


def answer(page, text):
    first_answer(page).fill(text)
    page.locator(".givens").click()
    expect(page.locator(".st-key-line_z_in_1_-_1")).to_contain_text("Correct")


@pytest.mark.parametrize("left_on", [None, "New problem", "Work an exercise"])
def test_each_homework_link_has_its_own_answers(visit, address, left_on):
    page = visit(homework(0.1), ".givens math")
    answer(page, "0.4")
    if left_on:
        click(page, left_on, "radio" if "exercise" in left_on else "button")
    for weight, typed, new in ((0.7, "", "1.0"), (0.1, "0.4", None), (0.7, "1.0", None)):
        at_rest(page)
        page.goto(address + homework(weight))
        at_rest(page)
        expect(page.get_by_role("button", name="Change the problem")).to_be_visible()
        expect(first_answer(page)).to_have_value(typed)
        if new:
            answer(page, new)


def test_a_homework_and_its_answers_are_kept_apart_from_other_problems(visit):
    page = visit(homework(0.1), ".givens math")
    answer(page, "0.4")

    def is_still_there():
        click(page, "Check my homework", "radio")
        expect(page.get_by_role("button", name="Change the problem")).to_be_visible()
        expect(first_answer(page)).to_have_value("0.4")
        expect(page.locator(".st-key-line_z_in_1_-_1")).to_contain_text("Correct")

    click(page, "Work an exercise", "radio")
    expect(first_answer(page)).to_have_value("")
    click(page, "Step through it")
    in_use(page, "Exercise 1.1: 2-2-1")
    open_page(page, "Practice")
    is_still_there()

    use(page, "XOR")
    click(page, "Work an exercise", "radio")
    select(page, "Level", "My experiment")
    expect(page.locator(".givens")).to_contain_text("2-4-1")
    click(page, "Feed forward", "radio")
    expect(first_answer(page)).to_have_value("")
    is_still_there()

    click(page, "New problem")
    main(page).get_by_role("textbox", name=ALPHA).wait_for()
    reload(page)
    main(page).get_by_role("textbox", name=ALPHA).fill("0.9")
    for box in page.locator("[class*=st-key-homework_]").get_by_role("textbox").all()[5:]:
        box.fill("0.5")
    click(page, "Next: my answers")
    expect(first_answer(page)).to_have_value("")
    use(page, "Link: 2-2-1")
    is_still_there()


def test_a_slider_makes_another_problem_and_the_answers_can_be_brought_along(visit):
    page = visit(homework(0.1), ".givens math")
    answer(page, "0.4")
    slide(page, ALPHA)
    expect(first_answer(page)).to_have_value("")
    click(page, "Copy my answers here")
    expect(first_answer(page)).to_have_value("0.4")


def type_gate(page, targets, bias):
    page.get_by_role("button", name="Type a problem").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("radio", name="Matrices").click()
    dialog.get_by_label("x: one pattern").fill("1 1\n1 0\n0 1\n0 0")
    dialog.get_by_label("t: its targets").fill("\n".join(targets))
    dialog.get_by_label("W: 5 × 1").fill(f"{bias} 0.1 0.2 0.3 0.4")
    click(page, "Use this problem")
    address_has(page, f"[[{bias}],")


def test_typed_xor_is_the_users_own_and_not_fausetts(visit):
    page = visit("/?data=fausett-xor-binary")
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text("Fausett")
    type_gate(page, "0110", 0.77)
    use(page, "Iris flowers")
    use(page, "Typed: 2-4-1")
    address_has(page, "[[0.77],")
    for tab in (page, visit(page.url)):
        expect(tab.get_by_test_id("stSidebar")).not_to_contain_text("Fausett")


def test_typed_weights_are_all_kept(visit):
    page = visit("/?data=fausett-xor-binary&max_epochs=5")
    type_gate(page, "1000", 0.11)
    type_gate(page, "1110", 0.22)
    slide(page, "Hidden units")
    expect(page.get_by_text("are for a 2-4-1 network")).to_be_visible()
    reload(page)
    slide(page, "Hidden units", "ArrowLeft")
    address_has(page, "[[0.22],")
    use(page, "Typed: 2-4-1")
    address_has(page, "[[0.11],")


def test_a_download_straight_after_typing_is_of_what_was_typed(visit):
    page = visit()
    click(page, "Export")
    select(page, "Format", "Trace table (CSV)")
    open_list(page.get_by_role("combobox").last)
    page.get_by_role("option").last.click()
    for typed, epochs in (("4-5", {"4", "5"}), ("x", None), ("7", {"7"})):
        page.get_by_role("textbox", name="Epochs").fill(typed)
        if epochs is None:
            click(page, "Download the steps")
            expect(page.get_by_role("alert")).to_be_visible()
            continue
        with page.expect_download() as download:
            click(page, "Download the steps")
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert {row["epoch"] for row in rows} == epochs

    page.keyboard.press("Escape")
    open_page(page, "Practice")
    click(page, "For the lecturer", "radio")
    for student in ("2110001", "2110002"):
        page.get_by_label("Student numbers").fill(student)
        with page.expect_download() as download:
            click(page, "Download worksheets")
        names = [
            name for name in zipfile.ZipFile(download.value.path()).namelist() if "211" in name
        ]
        assert names and all(student in name for name in names)


def test_sheets_add_up(visit):
    blanks = blank_sheets(worksheets([f"21100{n:02}" for n in range(10)], 1, 1, View()))
    sheets = [(name, filled(blank, Student(1))) for name, blank in blanks]
    page = visit("/practice", ".givens math")
    click(page, "For the lecturer", "radio")
    page.get_by_label("Student numbers").fill("2110001")
    upload(page, *sheets[:9])
    expect(page.get_by_text("Marked: 9 of 9")).to_be_visible()
    click(page, "Work an exercise", "radio")
    page.wait_for_selector(".givens math")
    click(page, "For the lecturer", "radio")
    expect(page.get_by_text("Marked: 9 of 9")).to_be_visible()
    upload(page, sheets[9], sheets[0])
    expect(page.get_by_text("Marked: 10 of 10")).to_be_visible()
    reload(page)
    expect(page.get_by_label("Student numbers")).to_have_value("2110001")
    click(page, "Remove sheets")
    click(page, "Remove this one")
    expect(page.get_by_text("Marked: 9 of 9")).to_be_visible()


@pytest.mark.parametrize("key", ["ArrowRight", "PageDown"])
def test_after_a_drag_the_keys_step_and_after_tab_they_slide(visit, key):
    page = visit()
    thumb = page.get_by_test_id("stSliderThumbValue").first.bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] + 6
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 20, y, steps=3)
    page.mouse.up()
    address_has(page, "alpha=0.35")
    press(page, key)
    at_step(page, "z_in.1.-.1")
    slider_shows(page, ALPHA, "0.35")

    page.get_by_role("slider", name="Momentum").focus()
    press(page, "Shift+Tab")
    press(page, "ArrowRight")
    address_has(page, "alpha=0.4&")
    at_step(page, "z_in.1.-.1")


def test_a_pinned_run_that_comes_back_is_listed_once(visit):
    page = visit("/train?alpha=0.5", REWIND)
    click(page, re.compile("Pin$"))
    rows = page.get_by_test_id("bpviz-pins").locator("tbody th")
    expect(rows).to_have_count(1)
    slide(page, ALPHA)
    expect(rows).to_have_count(2)
    slide(page, ALPHA, "ArrowLeft")
    expect(rows).to_have_text(["━ α = 0.5 · μ = 0.2 (now)"])
    expect(page.get_by_role("button", name=re.compile("Pin$"))).to_be_disabled()


def test_a_links_bad_field_is_named_once(visit):
    page = visit("/?momentum=7")
    expect(page.get_by_role("alert")).to_contain_text("“Momentum μ” must be")
    open_page(page, "Train")
    page.wait_for_selector(REWIND)
    expect(page.get_by_text("“Momentum μ” must be")).to_have_count(0)


def test_a_trial_can_be_picked_again_after_another(visit):
    page = visit("/experiments", TABLE)
    page.get_by_text("test rows: each trial").click()
    for dot, trial in ((21, "α = 0.3, trial 2"), (None, "α = 0.1, trial 1")) * 2:
        at_rest(page)
        if dot:
            page.locator(".scatterlayer .trace").nth(1).locator(".point").nth(dot).click(force=True)
        for _ in range(0 if dot else 20):  # the grid ignores clicks until it has been drawn
            page.locator(TABLE).nth(1).click(position={"x": 65, "y": 50}, delay=100)
            at_rest(page)
            if page.get_by_text(trial).count():
                break
        expect(page.get_by_text(trial)).to_be_visible()


def test_the_typed_grid_keeps_its_cells_in_the_other_language(visit):
    page = visit("/data", TABLE)
    click(page, "Type", "radio")
    expect(page.get_by_text("Names in the first row")).to_be_visible()
    at_rest(page)
    grid = page.locator(TABLE).first
    grid.dblclick(position={"x": 60, "y": 78}, delay=100)
    page.locator("#portal textarea, .gdg-input").first.fill("7")
    page.get_by_role("radio", name="Indonesia").click()
    expect(page.get_by_role("radio", name="Ketik")).to_be_visible()
    at_rest(page)
    expect(grid.get_by_test_id("glide-cell-1-1")).to_have_text("7")


def test_a_dialog_answers_while_a_long_run_trains_and_keeps_its_text_on_escape(visit):
    page = visit("/train?hidden=20x20&max_epochs=1000000&target_error=0", "text=Training: epoch")
    page.get_by_role("button", name="Share").click()
    with page.expect_download():
        click(page, "Save the experiment")
    page.keyboard.press("Escape")
    for typed in (None, "1 2 3"):
        expect(page.get_by_text("Training: epoch")).to_be_visible()
        page.get_by_role("button", name="Type a problem").click()
        box = page.get_by_label("V1: 5 × 20")
        if typed:
            expect(box).to_have_value(typed)
        box.fill("1 2 3")
        page.keyboard.press("Escape")
