"""The player in Chromium and in Firefox: no number is cut, and the cell in use is in view."""

from functools import cache
from html import escape
from pathlib import Path

import pytest

import bpviz
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.steps import shown_steps, step_name
from bpviz.explain.view import View
from bpviz.export import render
from bpviz.export.selection import select
from tests.browser.windows import ChromiumWindow, firefox
from tests.harness import PLAYER

CLIPPED = Path(__file__).with_name("clipped.js").read_text("utf-8")
# A projector; the same beside the app's sidebar; a phone, upright and on its side.
SCREENS = [(1366, 768), (1058, 612), (360, 740), (844, 390)]
SOFTMAX = {"output_activation": "softmax", "loss": "cross_entropy"}
# Every notation meets a small and a large network, and more than one kind of optimizer.
CASES = {
    "kholis-8-sgd": ("iris", {"hidden": 8}, {"rounding": "calculator", "lang": "id"}),
    "kholis-wine-weights": ("wine", {"hidden": 9}, {"detail": "weight"}),
    "kholis-2-trainlm": ("iris", {"optimizer": "trainlm"}, {"decimals": 10}),
    "siang-deep-rmsprop": ("iris", {"hidden": (9, 5, 3), "optimizer": "rmsprop"}, {}),
    "siang-2-traingdx": ("xor", {"optimizer": "traingdx"}, {"lang": "id"}),
    "setiawan-8-adam": ("wine", {"hidden": 8, "optimizer": "adam", **SOFTMAX}, {"decimals": 10}),
    "setiawan-2-sgd": ("iris", {}, {"lang": "id"}),
    "ng-20-adam": ("wine", {"hidden": 20, "optimizer": "adam", "batch_size": 16}, {"decimals": 6}),
    "ng-5-traingdm": ("iris", {"hidden": 5, "optimizer": "traingdm"}, {"lang": "id"}),
    "nielsen-5-sgd": ("iris", {"hidden": (5, 5), **SOFTMAX}, {"decimals": 10}),
    "nielsen-2-trainrp": ("xor", {"optimizer": "trainrp"}, {}),
}
IRIS = bpviz.load("iris")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def window(request):
    if request.param == "firefox":
        with firefox(1366, 854) as window:
            yield window
    else:
        page = request.getfixturevalue("browser").new_page(viewport={"width": 1366, "height": 768})
        yield ChromiumWindow(page)
        page.close()


@cache
def exported(case):
    """An offline player of an epoch's last pattern, and the last step of each kind in it."""
    data, settings, shown = CASES[case]
    run = bpviz.train(bpviz.load(data), bpviz.Settings(max_epochs=3, **settings))
    view = View(notation=case.split("-")[0], **shown)
    page = b"".join(render(select(run, run.epochs, run.patterns_per_epoch), ".html", view))
    steps = {
        (about.name, about.layer, about.source == 0): (chapter, step_name(about))
        for chapter in ("weights", "scaling", "pattern", "stop")
        for about, _ in shown_steps(chapter, NetworkShape.of(run.plan), view)
    }
    return page.decode(), [*steps.values()]


@pytest.mark.parametrize("case", CASES)
def test_no_number_is_cut_and_the_cell_in_use_is_in_view(window, case, tmp_path):
    page, steps = exported(case)
    host = f'<meta charset="utf-8"><iframe style="border: 0" srcdoc="{escape(page)}"></iframe>'
    (tmp_path / "a.html").write_text(f"<!doctype html>{host}", "utf-8")
    window.open((tmp_path / "a.html").as_uri())
    window.wait_until(f"frames[0].document.querySelector('{PLAYER}')")
    faults = window.run(CLIPPED, [SCREENS, steps])
    assert not faults, "\n".join(faults)


def text(window, selector):
    return window.run("(selector) => document.querySelector(selector).textContent", selector)


def at_step(window, ending):
    window.wait_until(f"document.querySelector('{PLAYER}')?.dataset.step.endsWith('{ending}')")


@pytest.fixture
def offline(window, tmp_path):
    """Opens epoch 2, patterns 5 and 6, and gives the first one's trace."""

    def open_file(hidden=2, **view):
        run = bpviz.train(IRIS, bpviz.Settings(hidden=hidden, max_epochs=3))
        bpviz.save(run, tmp_path / "a.html", 2, "5-6", **view)
        window.open((tmp_path / "a.html").as_uri())
        at_step(window, "/2/5//x.0.-.-")
        return run.trace(2, 5)

    return open_file


def test_keys_and_buttons_walk_the_engines_numbers(window, offline):
    trace = offline()
    for number in [*trace.z_in, *trace.z, *trace.y_in, *trace.y, trace.E, *trace.delta_k]:
        window.press("ArrowRight")
        assert text(window, ".result") == View().number(number)
    for button, ending in (
        ("[data-link=weights]", "beta.1.-.-"),
        ("[data-link=scaling]", "/2/5//scale.0.-.1"),
        ("[data-act=end]", "/2/6//x.0.-.-"),
    ):
        window.click(button)
        at_step(window, ending)


def test_a_pattern_that_the_file_lacks_leaves_the_box_true(window, offline):
    offline()
    for typed in "96":
        window.click("[name=pattern]")
        window.press("End", "Backspace", typed, "Enter")
        box = window.run("() => document.querySelector('[name=pattern]').value")
        assert box == {"9": "5", "6": "6"}[typed]
        at_step(window, f"/2/{box}//x.0.-.-")
    assert text(window, "[data-part=notice]") == "That step is not in this file."


def test_dots_lead_to_the_columns_that_have_no_room(window, offline):
    trace = offline(hidden=8, decimals=10)
    window.run("() => { document.body.style.width = '500px' }")
    window.wait_until("document.querySelector('.narrow')")
    window.click("nav [data-go^=W_new]")
    window.press("ArrowLeft")
    last = """() => document.querySelector('td[data-at="w1.1.8"]:not(.column-folded)')?.innerText"""
    assert not window.run(last)
    for _ in range(6):
        if not window.run(last):
            window.click("td.column-dots:not(:has(~ td:not(.column-folded)))")
    assert window.run(last) == View(decimals=10).number(trace.dV[1, 7])


def test_the_last_equals_sign_has_space_and_labels_are_small(window, offline):
    offline(notation="kholis")
    window.click("nav [data-go^=delta_k]")
    window.press(*["ArrowRight"] * 3)
    space, label, term = window.run("""() => {
      const box = (selector) => document.querySelector(selector).getBoundingClientRect();
      const type = (selector) => getComputedStyle(document.querySelector(selector)).fontSize;
      const space = box(".result").left - box(".end > math > *").right;
      return [space, type(".label"), type(".term")].map(parseFloat);
    }""")
    assert space > 0.2 * term
    assert label < 0.65 * term


def test_full_screen_is_offered_only_where_it_can_work(window, offline, tmp_path):
    offline()
    assert window.run("() => document.querySelectorAll('[data-act=present]').length") == 1
    page = (tmp_path / "a.html").read_text("utf-8")
    as_iphone = "<head><script>delete Document.prototype.fullscreenEnabled</script>"
    (tmp_path / "b.html").write_text(page.replace("<head>", as_iphone, 1), "utf-8")
    window.open((tmp_path / "b.html").as_uri())
    at_step(window, "x.0.-.-")
    assert window.run("() => document.querySelectorAll('[data-act=present]').length") == 0


def test_without_scripts_the_file_says_what_it_needs(window, tmp_path):
    host = f'<iframe sandbox="allow-same-origin" srcdoc="{escape(exported("setiawan-2-sgd")[0])}">'
    (tmp_path / "a.html").write_text(f'<meta charset="utf-8">{host}</iframe>', "utf-8")
    window.open((tmp_path / "a.html").as_uri())
    assert "memerlukan JavaScript" in window.run("() => frames[0].document.body.innerText")


def test_in_the_app_a_large_matrix_turns_to_its_later_units(window, address):
    window.open(f"{address}/?hidden=10&max_epochs=1&notation=nielsen&step=z.1.-.-&lang=en")
    at_step(window, "z.1.-.-")
    z = bpviz.train(IRIS, bpviz.Settings(hidden=10, max_epochs=1)).trace(1, 1).z
    for unit, rows in ((5, "rows 5–8"), (9, "rows 7–10"), (6, "rows 5–8")):
        window.click(f'[data-turn="1:{unit}"]')
        window.wait_until(f"document.querySelector('.matrices').innerText.includes('{rows}')")
    assert text(window, ".result") == View().number(z[4])
    window.press("PageDown")
    at_step(window, "y_in.2.-.-")
    assert "columns 5–8" in text(window, ".matrices")
