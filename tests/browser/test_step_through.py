import csv

import pytest
from playwright.sync_api import expect

import bpviz
from bpviz.explain.view import View
from tests.browser.actions import address_has, at_step, press, select, slide, type_setting
from tests.harness import PLAYER

IRIS = bpviz.load("iris")


def result(page):
    return page.locator(f"{PLAYER} .result")


def test_the_arrow_key_walks_one_pattern_with_the_engines_numbers(visit):
    page, trace = visit(), bpviz.train(IRIS).trace(1, 1)
    forward = [*trace.z_in, *trace.z, *trace.y_in, *trace.y, trace.E]
    backward = [*trace.delta_k, trace.dW[1, 0], *trace.delta_in, *trace.delta_j, trace.dV[1, 0]]
    seen = {page.locator(PLAYER).get_attribute("data-step")}
    for number in [*forward, *backward, trace.W_new[1, 0], trace.V_new[1, 0]]:
        press(page, "ArrowRight")
        expect(result(page)).to_have_text(View().number(number))
        seen.add(page.locator(PLAYER).get_attribute("data-step"))
    assert len(seen) == 23
    press(page, "PageDown")
    at_step(page, "/1/2//x.0.-.-")
    press(page, "PageUp")
    at_step(page, "/1/1//V_new.1.-.-")
    assert page.evaluate(
        "(m => m.scrollHeight <= m.clientHeight)(document.querySelector('.stMain'))"
    )


def test_no_press_is_lost_across_patterns_and_the_back_button_stays_clean(visit):
    page = visit()
    entries = page.evaluate("history.length")
    press(page, "ArrowRight", 23 * 8 + 2)
    at_step(page, "/1/9//z_in.1.-.2")
    address_has(page, "pattern=9&step=z_in.1.-.2")
    assert page.evaluate("history.length") == entries

    again = visit(page.url + "&lang=id")
    at_step(again, "/1/9//z_in.1.-.2")
    expect(result(again)).to_have_text(result(page).text_content().replace(".", ","))


@pytest.mark.parametrize(
    ("stride", "lands"),
    [
        ("layer", "/1/1//y.2.-.3"),
        ("phase", "/1/1//E.2.-.-"),
        ("pattern", "/1/3//x.0.-.-"),
        ("epoch", "/3/1//x.0.-.-"),
    ],
)
def test_strides(visit, stride, lands):
    page = visit()
    page.locator("[name=stride]").select_option(stride)
    press(page, "ArrowRight", 3)
    press(page, "ArrowLeft")
    at_step(page, lands)


def test_jumping_playing_and_the_stopping_test(visit):
    page = visit("/?step=V_new.1.-.-")
    for name, number in (("epoch", "75"), ("pattern", "999")):
        page.locator(f"[name={name}]").fill(number)
        press(page, "Enter")
    at_step(page, "/75/105//V_new.1.-.-")
    press(page, " ")
    expect(page.locator(".verdict")).to_have_text("The error is small enough: training stops.")
    expect(page.locator(".tests")).to_contain_text("0.0099 < 0.01")
    expect(page.locator(".st-key-curve")).to_contain_text("epoch 75")


def test_the_story_before_the_first_pattern_is_one_click_away(visit):
    page = visit()
    page.get_by_role("button", name="First weights").click()
    expect(result(page)).to_have_text(View().number(0.7 * 2**0.25))
    page.get_by_role("button", name="Scaling", exact=True).click()
    expect(page.locator("[data-part=sentence]")).to_contain_text("sepal length")
    press(page, "ArrowRight", 4)
    at_step(page, "/1/1//x.0.-.-")


def test_a_slider_keeps_the_position_and_its_own_keys(visit):
    page = visit("/?epoch=2&pattern=7&step=delta_k.2.-.3")
    press(page, "ArrowRight")
    slide(page, "Learning rate")
    faster = bpviz.train(IRIS, bpviz.Settings(alpha=0.25))
    expect(result(page)).to_have_text(View().number(faster.trace(2, 7).dW[1, 0]))
    expect(page.get_by_test_id("bpviz-summary")).to_contain_text(f"epoch {faster.epochs}")
    at_step(page, "/2/7//dW.2.-.-")


def test_a_step_that_is_gone_gives_the_nearest_and_says_so(visit):
    page = visit("/?hidden=3&step=z.1.-.3")
    slide(page, "Hidden units", "ArrowLeft")
    at_step(page, "z.1.-.2")
    expect(page.locator("[data-part=notice]")).to_contain_text("no such step")


def test_notation_and_single_weights_keep_the_step(visit):
    page, trace = visit("/?step=dW.2.-.-"), bpviz.train(IRIS).trace(1, 1)
    page.locator('[data-weight="dW.2.2.3"]').click()
    expect(result(page)).to_have_text(View().number(trace.dW[2, 2]))
    select(page, "Notation", "Chain rule (Setiawan)")
    expect(result(page)).to_have_text(View().number(-trace.delta_k[2] * trace.z[1]))
    page.get_by_label("Each weight").uncheck()
    at_step(page, "dW.2.-.-")


def test_a_cell_of_ngs_matrix_gives_its_sum_to_the_pointer_and_the_keyboard(visit):
    page = visit("/?batch_size=3&step=z_in.1.-.2")
    traces = list(bpviz.train(IRIS, bpviz.Settings(batch_size=3, max_epochs=1)).traces([1], [2, 3]))
    select(page, "Notation", "Matrices (Ng)")
    at_step(page, "z_in.1.-.-")
    page.locator('[data-cell="5"]').hover()
    expect(result(page)).to_have_text(View().number(traces[1].z_in[1]))
    expect(page.locator(".matrices .lit")).to_have_count(4 + 4 + 1)
    page.mouse.move(0, 0)
    press(page, "Tab")
    page.locator('[data-cell="0"]').press("ArrowRight")
    expect(result(page)).to_have_text(View().number(traces[0].z_in[0]))
    press(page, "PageDown")
    at_step(page, "z.1.-.-")
    select(page, "Notation", "Matrices (Nielsen)")
    expect(page.get_by_role("slider", name="Learning rate η")).to_be_attached()


def test_a_bad_setting_is_named_and_the_experiment_stays(visit):
    page = visit("/?alpha=0.7")
    type_setting(page, "Learning", "Batch size", "500")
    expect(page.get_by_role("alert")).to_contain_text("“Batch size” must be from 1 to 105")
    expect(page.get_by_role("textbox", name="Batch size")).to_have_value("1")
    address_has(page, "alpha=0.7")
    expect(page.locator(PLAYER)).to_be_visible()


def test_a_worked_example_shows_its_published_number_and_credit(visit):
    page = visit("/?decimals=9")
    select(page, "Data", "Example: Mazur")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("M. Mazur")
    expect(page.locator("[data-part=patterns]")).to_have_text("1")
    page.locator("[data-part=sentence]").click()
    press(page, "ArrowRight", 3)
    expect(result(page)).to_have_text("0.593269992")


def test_a_diverged_run_can_be_stepped_to_its_end(visit):
    page = visit("/?hidden_activation=linear&output_activation=linear&alpha=5")
    expect(page.get_by_test_id("bpviz-summary")).to_contain_text("overflowed in epoch 1")
    page.get_by_role("button", name="To the end of training").click()
    expect(page.locator(".verdict")).to_contain_text("overflowed")


def test_export_of_the_pattern_on_screen(visit):
    page = visit("/?epoch=3&pattern=17")
    page.get_by_role("button", name="Export").click()
    select(page, "Format", "Trace table (CSV)")
    with page.expect_download(lambda file: file.suggested_filename.endswith(".csv")) as download:
        page.get_by_role("button", name="Download the steps").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [float(row["value"]) for row in rows] == list(
        bpviz.train(IRIS).trace(3, 17).to_frame()["value"]
    )


def test_one_key_presents_in_large_type(visit):
    page = visit()
    size = f"parseFloat(getComputedStyle(document.querySelector('{PLAYER}')).fontSize)"
    before = page.evaluate(size)
    press(page, "f")
    page.wait_for_function("document.fullscreenElement?.dataset.step")
    assert page.evaluate(size) > 1.25 * before


def test_a_phone_in_indonesian_needs_no_sideways_scrolling(visit):
    page = visit("/?step=z_in.1.-.1", width=390, height=800, locale="id-ID")
    expect(page.locator("[data-part=sentence]")).to_contain_text("Unit tersembunyi 1")
    page.get_by_role("button", name="Maju (").click()
    at_step(page, "z_in.1.-.2")
    assert page.evaluate("(m => m.scrollWidth <= m.clientWidth)(document.querySelector('.stMain'))")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_on_a_phone_download_is_in_view_and_no_field_makes_it_zoom(visit, width, height):
    page = visit(width=width, height=height, is_mobile=True, has_touch=True)
    page.wait_for_selector(".js-plotly-plot")
    page.get_by_role("button", name="Export").click()
    download = page.get_by_role("button", name="Download the steps")
    expect(download).to_be_in_viewport(ratio=0.99)
    select(page, "Format", "Word, with editable equations")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_be_attached()
    expect(download).to_be_in_viewport(ratio=0.99)
    sizes = "fields => fields.map((field) => parseFloat(getComputedStyle(field).fontSize))"
    assert min(page.locator("input, select").evaluate_all(sizes)) >= 16


def test_the_keys_still_step_after_a_choice_in_the_sidebar(visit):
    page = visit()
    select(page, "Data", "XOR")
    expect(page.locator("[data-part=patterns]")).to_have_text("4")
    press(page, "PageDown")
    at_step(page, "z_in.1.-.1")
    select(page, "Notation", "Chain rule (Setiawan)")
    press(page, "ArrowRight")
    at_step(page, "z_in.1.-.2")
    address_has(page, "step=z_in.1.-.2&notation=setiawan")


def test_quick_steps_before_a_page_switch_reach_the_address(visit):
    page = visit()
    link = page.get_by_role("link", name="Train").element_handle()
    press(page, "ArrowRight", 2)
    link.evaluate("link => link.click()")
    page.wait_for_selector("[data-epoch]")
    page.get_by_role("link", name="Step through").click()
    at_step(page, "z_in.1.-.2")
    address_has(page, "step=z_in.1.-.2")


def test_one_key_goes_to_the_epochs_end_where_the_step_is_judged(visit):
    page = visit("/?data=iris&optimizer=traingdx&epoch=2&pattern=3")
    run = bpviz.train(IRIS, bpviz.Settings(optimizer="traingdx"))
    press(page, "e")
    at_step(page, "/2/105//W_downhill.2.-.-")
    press(page, "ArrowRight", 6)
    at_step(page, "/2/105//ratio.2.-.-")
    expect(result(page)).to_have_text(f"{run.errors[1, 0] / run.errors[0, 0]:.6g}")
    expect(page.locator(f"{PLAYER} .verdict")).to_have_text("The step is accepted.")


def test_weights_are_copied_out_and_pasted_in_as_iw_lw_and_b(visit):
    page, pasted = visit(), "IW{1,1} = [1 2 3 4]; b{1} = 5; LW{2,1} = [1; 2; 3]; b{2} = [0; 0; 0]"
    page.get_by_role("button", name="Type a problem").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("MATLAB's IW, LW, b").click()
    expect(dialog.locator("code")).to_contain_text(repr(bpviz.train(IRIS).weights[0].item(1, 0)))
    dialog.get_by_label("First weights: a row").fill(pasted)
    dialog.get_by_role("button", name="Use this problem").click()
    expect(dialog).to_have_count(0)
    expect(page.locator(f'{PLAYER} [data-at="u1.2"]')).to_have_count(0)  # one hidden unit is left
    press(page, "ArrowRight")
    trace = bpviz.train(IRIS, weights=bpviz.from_matlab(pasted)).trace(1, 1)
    expect(result(page)).to_have_text(View().number(trace.z_in[0]))
