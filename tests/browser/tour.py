"""A walk through each page's tabs, menus, dialogs and results, in either language.

A walk stops at each screen and yields its name, for the caller to check what is there.
"""

from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.player.address import Look
from bpviz.practice.worksheets import class_list, worksheets
from tests.browser.actions import AT_REST, open_list
from tests.harness import PLAYER
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student


class Visitor:
    """Finds things by the keys of their words."""

    def __init__(self, page, lang):
        self.page, self.lang = page, lang
        self.main = page.get_by_test_id("stMain")

    def rest(self):
        self.page.evaluate(AT_REST)

    def find(self, role, key, **blanks):
        return self.page.get_by_role(role, name=say(key, self.lang, **blanks)).first

    def press(self, key, role="button"):
        self.find(role, key).press("Enter" if role == "button" else " ")
        self.rest()

    def choose(self, label, option):
        open_list(self.find("combobox", label))
        self.page.get_by_role("option", name=say(option, self.lang), exact=True).click()
        self.rest()

    def upload(self, **files):
        given = [{"name": f"{n}.{e}", "mimeType": "", "buffer": b} for n, (e, b) in files.items()]
        self.main.locator("input[type=file]").set_input_files(given)
        name = given[0]["name"]
        self.page.wait_for_function(f"sessionStorage['bpviz.workspace'].includes('{name}')")
        self.rest()

    def close(self):
        self.page.keyboard.press("Escape")
        self.rest()


def step_through(visitor):
    yield "a matrix"
    visitor.press("export.menu")
    yield "the export menu"
    visitor.close()
    visitor.page.keyboard.press("PageUp")
    visitor.rest()
    yield "a derivative"
    visitor.press("player.control.end")
    yield "the stopping test"


def sidebar(visitor):
    page = visitor.page
    if page.get_by_test_id("stExpandSidebarButton").is_visible():
        page.get_by_test_id("stExpandSidebarButton").click()
    for folded in page.get_by_test_id("stSidebar").locator("summary").all():
        folded.press("Enter")
        visitor.rest()
    yield "every setting"
    for dialog in ("share.button", "share.type.button"):
        visitor.press(dialog)
        page.get_by_role("dialog").wait_for()
        visitor.rest()
        yield dialog
        visitor.close()


def train(visitor):
    visitor.press("train.pin")
    slider = visitor.find("slider", "settings.label.momentum")
    if slider.is_visible():
        slider.press("ArrowRight")
        visitor.rest()
    for picture in Look.picture.options:
        visitor.choose("train.pick.picture", f"train.picture.{picture}")
        yield picture


def experiments(visitor):
    yield "one setting"
    visitor.choose("studies.vary_too", "settings.label.units")
    visitor.find("spinbutton", "studies.trials").fill("3")
    visitor.press("studies.run")
    visitor.main.locator(".heatmaplayer .hm").wait_for()
    yield "two settings"
    visitor.press("studies.paper", "radio")
    visitor.main.locator(".bpviz-paper").wait_for()
    yield "the paper"


def data(visitor):
    rows = "".join(f"{n};{n % 2 * 5 + n % 3},5;{n % 7};{'AB'[n % 2]}\n" for n in range(40))
    visitor.upload(mine=("csv", f"No;p;q;r\n{rows}".encode()))
    yield "an upload"
    for choice in ("way.paste", "way.type", "tab.preparing", "tab.results", "tab.predict"):
        visitor.press(f"data.{choice}", "radio")
        yield choice


def practice(visitor):
    box = visitor.main.get_by_role("textbox").first
    box.fill("7")
    box.press("Enter")
    visitor.main.locator(".note.wrong").wait_for()
    yield "a wrong answer"
    for part in visitor.main.get_by_role("radiogroup").first.get_by_role("radio").all()[1:]:
        part.press(" ")
        visitor.rest()
        yield part.inner_text()
    visitor.press("practice.page.class", "radio")
    [(_, blank)] = blank_sheets(worksheets(class_list("2110001"), 1, 1, View(lang=visitor.lang)))
    visitor.upload(one=("xlsx", filled(blank, Student(1, mistake="half", on="E"))))
    visitor.main.locator(".note.wrong").wait_for()
    yield "marked sheets"


def lessons(visitor):
    visitor.main.get_by_role("radio").first.press(" ")
    visitor.rest()
    visitor.press("lessons.run")
    yield "a lesson's result"
    visitor.choose("lessons.choose", "lessons.sheet.title")
    yield "the formula sheet"


# walk: (where it starts, what shows that the page is there)
WALKS = {
    step_through: ("/?step=dW.2.-.-&", PLAYER),
    sidebar: ("/lessons?", ".stMain .stRadio"),
    train: ("/train?", "[data-epoch]"),
    experiments: ("/experiments?", ".js-plotly-plot"),
    data: ("/data?", ".js-plotly-plot"),
    practice: ("/practice?", ".stMain .stTextInput input"),
    lessons: ("/lessons?", ".stMain .stRadio"),
}
