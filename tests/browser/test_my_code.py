from playwright.sync_api import expect

import bpviz
from bpviz.practice.programs.example import EXAMPLE
from tests.browser.actions import at_rest, click, reload
from tests.harness import PLAYER


def test_pasted_arrays_are_checked_and_kept(visit):
    page = visit("/practice", wait_for=".givens math")
    click(page, "Check my code", "radio")
    click(page, "Try an example")
    report, box = page.locator(".bpviz-report"), page.get_by_label("Your arrays")
    expect(report).to_contain_text("f is applied twice inside f′")

    at_rest(page)
    box.fill(EXAMPLE.replace("db2 = [[", "db2 = [[1e3, ").replace("Y =", "<b>Y</b> ="))
    page.locator(".st-key-check_code button").click()
    expect(page.get_by_role("alert")).to_contain_text("is not a number")
    at_rest(page)
    box.fill(EXAMPLE.partition("db2")[0] + "db2 = [[0]]")
    page.locator(".st-key-check_code button").click()
    expect(report).to_contain_text("The bias is not trained")
    reload(page)
    expect(report).to_contain_text("The bias is not trained")


def test_two_players_leave_each_other_and_their_notebook_alone(browser):
    run = bpviz.train("mazur")
    page = browser.new_page(offline=True)
    listen = "window.heard = 0; addEventListener('keydown', (e) => heard += !e.defaultPrevented)"
    page.set_content(f"<h1>Cells</h1><script>{listen}</script>" + 2 * run.trace()._repr_html_())
    first, second = (page.frame_locator("iframe").nth(n).locator(PLAYER) for n in range(2))
    start = second.get_attribute("data-step")

    first.get_by_text("A pattern enters").first.click()
    page.keyboard.press("ArrowRight")
    expect(first).not_to_have_attribute("data-step", start)
    moved = first.get_attribute("data-step")
    page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    page.wait_for_function("heard === 1")
    assert [player.get_attribute("data-step") for player in (first, second)] == [moved, start]
    page.close()
