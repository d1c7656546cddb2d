"""The workspace in the browser: through reloads, restarts and broken connections, and no longer."""

import re

import pytest
from playwright.sync_api import expect

from bpviz.lessons import lessons
from tests.browser.actions import (
    address_has,
    at_rest,
    at_step,
    click,
    in_use,
    open_page,
    press,
    reload,
    slide,
    slider_shows,
    upload,
)
from tests.harness import PLAYER, free_port, served
from tests.workspace.tools import table

TABLE = '[data-testid="stDataFrame"]'
ALPHA = "Learning rate α"
SHELF = """() => new Promise((resolve) => {
  indexedDB.open("bpviz").onsuccess = ({ target: { result } }) => {
    const counting = result.transaction("parts").objectStore("parts").count();
    counting.onsuccess = () => (result.close(), resolve(counting.result));
  };
})"""


def bring_a_table(page, rows=400):
    page.wait_for_selector(TABLE, timeout=120_000)
    upload(page, ("mine.csv", table(rows)))
    in_use(page, f"mine.csv ({rows}×2)")
    slide(page, ALPHA)
    slider_shows(page, ALPHA, "0.25")
    at_rest(page)


def has_the_table(page, rows=400):
    in_use(page, f"mine.csv ({rows}×2)")
    slider_shows(page, ALPHA, "0.25")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("rows", [120, 100_000])
def test_a_table_with_its_settings_notes_and_results_outlasts_reloads(visit, rows):
    page = visit("/data", TABLE)
    bring_a_table(page, rows)
    reload(page)
    has_the_table(page, rows)
    expect(page.get_by_text("“No” is left out")).to_be_visible()
    expect(page.get_by_role("combobox", name="Header row")).to_have_value("1")
    open_page(page, "Step through")
    before = page.get_by_test_id("bpviz-summary").text_content()
    reload(page)
    expect(page.get_by_test_id("bpviz-summary")).to_have_text(before)


@pytest.mark.parametrize("refresh", [True, False])
def test_the_table_and_the_step_come_back_after_a_restart(browser, refresh):
    port, page = free_port(), browser.new_page()
    with served(port=port) as (address, _):
        page.goto(f"{address}/data")
        bring_a_table(page)
        open_page(page, "Step through")
        page.wait_for_selector(PLAYER, timeout=60_000)
        press(page, "ArrowRight", 2)
        page.wait_for_function("sessionStorage['bpviz.workspace'].includes('z_in.1.-.2')")
        before = page.locator(".result").text_content()
    with served(port=port):
        with page.expect_event("load", timeout=120_000):  # unrefreshed, the tab reloads itself
            if refresh:
                page.reload()
        at_step(page, "/1/1//z_in.1.-.2")
        expect(page.locator(".result")).to_have_text(before)
        has_the_table(page)
    page.close()


def test_a_reload_before_the_table_has_reached_the_browser_loses_nothing(visit):
    page = visit("/data", TABLE)
    page.on("dialog", lambda asked: asked.accept())
    page.route("**/bpviz-tab/part/*", lambda route: route.abort())
    upload(page, ("mine.csv", table(400)))
    page.wait_for_selector("html[data-kept=saving]", state="attached")
    page.goto("about:blank")
    page.unroute("**/bpviz-tab/part/*")
    page.go_back()
    in_use(page, "mine.csv (400×2)")
    at_rest(page)
    assert page.evaluate(SHELF) == 2


def test_the_study_the_lesson_and_the_pins_outlast_reloads(visit):
    page = visit("/experiments", TABLE)
    page.get_by_role("textbox", name="Values", exact=True).fill("0.3 0.6")
    click(page, "Run")
    expect(page.locator(".scatterlayer .trace").nth(1).locator(".point")).to_have_count(20)
    reload(page)
    expect(page.get_by_role("textbox", name="Values", exact=True)).to_have_value("0.3 0.6")
    expect(page.locator(".scatterlayer .trace").nth(1).locator(".point")).to_have_count(20)

    open_page(page, "Train")
    click(page, re.compile("Pin$"))
    expect(page.get_by_test_id("bpviz-pins")).to_be_visible()
    slide(page, ALPHA)
    rows = page.get_by_test_id("bpviz-pins").locator("tbody tr")
    expect(rows).to_have_count(2)
    before = rows.all_text_contents()
    reload(page)
    expect(rows).to_have_text(before)

    open_page(page, "Lessons")
    click(page, "Next")
    name, lesson = list(lessons().items())[1]
    page.get_by_text(lesson.choices[lesson.right]["en"], exact=True).click()
    click(page, "Run it")
    expect(page.get_by_text("As you predicted")).to_be_visible()
    reload(page)
    expect(page.get_by_text("As you predicted")).to_be_visible()
    address_has(page, f"lesson={name}")
    other = visit(f"/lessons?lesson={name}", "text=Predict")
    expect(other.get_by_text(lesson.question["en"])).to_be_visible()


def test_a_study_that_is_running_runs_again_after_a_reload(visit):
    page = visit("/experiments?target_error=0&max_epochs=20000", "text=Press Run")
    page.get_by_role("spinbutton", name="Trials").fill("200")
    click(page, "Run")
    expect(page.get_by_text("of 1800 trials finished")).to_be_visible()
    page.reload()
    expect(page.get_by_text("of 1800 trials finished")).to_be_visible()


def test_an_open_hint_and_a_box_that_was_never_left_outlast_a_reload(visit):
    page = visit("/practice", ".givens math")
    line = page.locator(".st-key-line_z_in_1_-_1")
    line.get_by_role("button", name="Hint").click()
    expect(line.get_by_role("button", name="Formula")).to_be_visible()
    line.get_by_role("textbox").fill("12,5")
    reload(page)
    expect(line.get_by_role("button", name="Formula")).to_be_visible()
    expect(line.get_by_role("textbox")).to_have_value("12,5")
    expect(line).to_contain_text("Wrong")


def test_a_link_wins_and_back_returns_to_the_table(visit, address):
    page = visit("/data", TABLE)
    bring_a_table(page)
    page.goto(f"{address}/?data=xor&alpha=0.9")
    at_rest(page)
    in_use(page, "XOR")
    slider_shows(page, ALPHA, "0.9")
    page.go_back()
    has_the_table(page)


def test_a_new_tab_starts_clean_and_clears_away_what_is_a_day_old(visit, address):
    page = visit("/data", TABLE)
    bring_a_table(page)
    context, link, today = page.context, page.url, page.evaluate("Date.now()")
    page.close()
    for hours, parts in ((23, 2), (25, 0)):
        tab = context.new_page()
        tab.add_init_script(f"Date.now = () => {today + hours * 3_600_000}")
        tab.goto(link)
        expect(tab.get_by_role("alert")).to_contain_text("too large for a link")
        in_use(tab, "Iris flowers")
        at_rest(tab)
        assert tab.evaluate(SHELF) == parts


def test_a_removed_table_leaves_the_browser(visit, address):
    page = visit("/data", TABLE)
    bring_a_table(page)
    page.goto(f"{address}/data")
    at_rest(page)
    assert page.evaluate(SHELF) == 2
    page.get_by_role("button", name="Remove", exact=True).click()
    click(page, "Yes, take it off")
    in_use(page, "Iris flowers")
    at_rest(page)
    assert page.evaluate(SHELF) == 0


@pytest.mark.parametrize(
    "refusal",
    [
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }",
        """const set = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
          if (key.startsWith('bpviz')) throw new DOMException('', 'QuotaExceededError');
          set.call(this, key, value);
        }""",
    ],
)
def test_a_browser_that_will_not_store_is_named_before_any_work(visit, address, refusal):
    page = visit().context.new_page()
    page.add_init_script(refusal)
    page.goto(f"{address}/data?lang=id")
    expect(page.get_by_role("alert")).to_contain_text("tidak mau menyimpan")
    upload(page, ("mine.csv", table(400)))
    expect(page.get_by_text("400 baris").first).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("tidak mau menyimpan")


def test_what_cannot_be_read_back_is_named_and_the_link_still_opens(visit):
    page = visit("/?alpha=0.7")
    at_rest(page)
    page.add_init_script(
        "sessionStorage['bpviz.workspace'] = sessionStorage['bpviz.workspace'].replace('iris', '?')"
    )
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("could not be brought back")
    slider_shows(page, ALPHA, "0.7")


@pytest.mark.parametrize("server_hears", ["before it ends", "after it ends", "never"])
def test_an_upload_that_ends_while_the_connection_is_down(visit, address, server_hears):
    """The server refuses an upload once it knows. If it never does, the tab gets a new session."""
    page, sockets, uploads = visit().context.new_page(), [], []

    def relay(browser_side):
        sockets.append((browser_side, browser_side.connect_to_server()))
        browser_side.on_close(lambda *_: None)  # the server hears nothing of it, as in a lift

    page.route_web_socket(re.compile("_stcore/stream"), relay)
    page.route("**/upload_file/**", lambda route: uploads.append(route))
    page.goto(f"{address}/data")
    page.wait_for_selector(TABLE)
    with page.expect_request("**/upload_file/**"):
        upload(page, ("mine.csv", table(40)))
    page.route("**/_stcore/health", lambda route: route.abort())
    sockets[0][0].close()
    page.wait_for_selector("[data-test-connection-state=PINGING_SERVER]", state="attached")
    if server_hears == "before it ends":
        sockets[0][1].close()
    with page.expect_response("**/upload_file/**"):
        uploads[0].continue_()
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    if server_hears == "after it ends":
        sockets[0][1].close()
    page.unroute("**/_stcore/health")
    asked_again = page.get_by_text("Please upload it again")
    expect(asked_again.or_(page.get_by_text("mine.csv: 40 rows"))).to_be_visible()
