"""Every screen, for screen readers, colour-blind eyes, phones and readers of Indonesian."""

import re
import tomllib
from itertools import islice
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import bpviz
from bpviz.locales import say
from bpviz.ui.internals.words import PLACES
from tests.browser.actions import open_list
from tests.browser.tour import WALKS, Visitor
from tests.harness import PLAYER

# Every label, and all text that is drawn, icons and formulas apart.
TEXTS = """() => [...document.querySelectorAll("body *")].flatMap((element) => {
  if (element.closest("math, code, [translate=no], [data-testid=stFileChip]")) return [];
  if (!element.checkVisibility()) return [];
  const drawn = getComputedStyle(element).fontSize !== "0px";
  const texts = [...element.childNodes].filter((node) => drawn && node instanceof Text);
  const labels = ["aria-label", "aria-valuetext", "title", "data-title", "alt"];
  return [...texts.map((node) => node.data), ...labels.map((l) => element.getAttribute(l) ?? "")];
})"""
# The names that Streamlit gives its own buttons, as docs/accessibility.md lists them.
STREAMLITS_OWN = re.compile(
    r"Sidebar|(Collapse|Expand) sidebar|App pages|Main menu|Help for .*|Open|Close|Dismiss"
    r"|Increment|Decrement|file upload|Add files|add icon|Remove .*|Clear all"
    r"|Selected values|(Show/hide columns|Download as CSV|Search|Fullscreen|Add row)(: .*)?"
    r"|\d+ options? available\."
)
NAMES = {"english", "indonesia", "setosa", "versicolor", "virginica", "mine", "one"}

# For each chart, what is left of its legend's entries without their colours.
LEGENDS = """() => [...document.querySelectorAll(".js-plotly-plot")].map((chart) =>
  chart._fullData.filter((trace) => trace.showlegend && trace.type === "scatter").map((trace) =>
    `${trace.line?.dash} ${[trace.marker?.symbol].flat()[0]?.replace("-open", "○")}`))"""


def words(text):
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def indonesian_words(entry):
    if isinstance(entry, dict):
        own = words(re.sub(r"{\w+}", "", str(entry.get("id", ""))))
        return own.union(*map(indonesian_words, entry.values()))
    return set().union(*map(indonesian_words, entry)) if isinstance(entry, list) else set()


INDONESIAN = NAMES | indonesian_words(
    [tomllib.loads(file.read_text("utf-8")) for file in Path(bpviz.__file__).parent.rglob("*.toml")]
)


def serious_faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]


def english(page):
    texts = {text.strip() for text in page.evaluate(TEXTS)}
    return [t for t in texts if words(t) - INDONESIAN and not STREAMLITS_OWN.fullmatch(t)]


def too_wide(page):
    frames = page.locator("html, .stMain, [role=dialog]")
    return frames.evaluate_all("all => all.some((box) => box.scrollWidth > box.clientWidth)")


@pytest.mark.parametrize(
    ("theme", "lang", "width", "screens"), [("light", "id", 390, None), ("dark", "en", 1366, 1)]
)
@pytest.mark.parametrize("walk", WALKS, ids=lambda walk: walk.__name__)
def test_every_screen(visit, walk, theme, lang, width, screens):
    path, ready = WALKS[walk]
    page = visit(
        f"{path}lang={lang}", ready, width=width, color_scheme=theme, reduced_motion="reduce"
    )
    expect(page.locator("html")).to_have_attribute("lang", lang)
    visitor = Visitor(page, lang)
    visitor.rest()
    for screen in islice(walk(visitor), screens):
        assert not serious_faults(page), screen
        assert not too_wide(page), screen
        assert lang == "en" or not english(page), screen
        assert not page.locator(".stPlotlyChart:not([aria-label])").count(), screen
        for looks in page.evaluate(LEGENDS):
            assert len(set(looks)) == len(looks), screen


@pytest.mark.parametrize(("theme", "lang", "width"), [("light", "en", 1366), ("dark", "id", 390)])
def test_the_offline_player(browser, tmp_path, theme, lang, width):
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(hidden=8, max_epochs=2))
    bpviz.save(run, tmp_path / "a.html", 1, 1, lang=lang, decimals=8)
    page = browser.new_page(viewport={"width": width, "height": 768}, color_scheme=theme)
    page.goto((tmp_path / "a.html").as_uri())
    page.wait_for_selector(PLAYER)
    expect(page.locator("html")).to_have_attribute("lang", lang)
    for phase in page.get_by_role("navigation").get_by_role("button").all():
        phase.press("Enter")
        page.keyboard.press("PageDown")
        assert not serious_faults(page)
        assert not too_wide(page)
        assert lang == "en" or not english(page)
    page.close()


def test_streamlits_visible_words_are_indonesian(visit):
    page = visit("/data?lang=id", ".js-plotly-plot", width=900)

    def shows(*keys):
        for key in keys:
            place = page.locator(PLACES[key]).first
            expect(place).to_contain_text(say(f"app.streamlit.{key}", "en"))
            expect(place).to_have_css("font-size", "0px")
            shown = place.evaluate("place => getComputedStyle(place, '::after').content")
            assert shown == f'"{say(f"app.streamlit.{key}", "id")}"'

    shows("skip", "more", "upload")
    page.get_by_test_id("stMainMenuButton").click()
    shows("system", "light", "dark", "print", "record")
    page.keyboard.press("Escape")
    decimals = page.get_by_role("spinbutton", name="Angka desimal")
    decimals.fill("55")
    shows("enter")
    decimals.press("Enter")
    shows("out_of_range")
    page.get_by_role("radio", name="Tempel").click()
    page.locator(".stTextArea textarea").fill("a")
    shows("control_enter")
    page.get_by_label("Clear all").click()
    open_list(page.get_by_test_id("stMultiSelect").get_by_role("combobox"))
    shows("all")
    page.keyboard.type("zzz")
    shows("none")


def test_a_chart_has_its_axes_in_words_and_its_regions_named(visit):
    page = visit("/train", "[data-epoch]")
    name = "Decision regions. Across: petal length. Up: petal width. Shows: setosa; versicolor;"
    names = page.get_by_role("figure", name=name).locator(".textpoint")
    for species in ("setosa", "versicolor", "virginica"):
        expect(names.filter(has_text=species).first).to_be_attached()
    assert set(names.all_text_contents()) == {"", "setosa", "versicolor", "virginica"}


def test_four_long_scores_fit_a_phone(visit):
    page = visit("/train?data=engel", "[data-epoch]", width=390)
    assert page.locator(".bpviz-summary").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert not too_wide(page)


def test_reduced_motion_stills_the_sidebar(visit):
    page = visit()
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).not_to_have_css("transition-duration", "0s")
    page.emulate_media(reduced_motion="reduce")
    expect(sidebar).to_have_css("transition-duration", "0s")


def test_a_phones_menu_gives_way_to_the_chosen_page(visit):
    page = visit(width=390)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Train").click()
    page.wait_for_selector("[data-epoch]")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
