"""A seeded random walk over all six pages in Chromium, for the tests and the benchmarks.

Faults come the second time, so it often repeats what it has just done with other input. After each
action it reads the workspace that the tab keeps, and checks that only what was asked for changed.
"""

import json
import random
import re
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Error

from bpviz import Settings
from bpviz.locales import LANGUAGES, say

PAGES = ["", "train", "experiments", "data", "practice", "lessons"]
LINKS = [
    "?data=xor&alpha=0.9",
    "train?data=curve&max_epochs=60",
    "train?data=xor&optimizer=adam&batch_size=all",
    "lessons?lesson=activation",
    *(
        'practice?data={"inputs":[[1,0]],"targets":[[1]]}&scaling=none&order=given&train_fraction=1'
        f"&max_epochs=9&weights=[[[0.{n},0.2],[0.3,0.4],[0.5,0.6]],[[0.1],[0.2],[0.3]]]"
        for n in (1, 7)
    ),
]
TYPED = ["1", "2", "3", "5", "10", "0", "0.5", "0,5", "0.1", "-1", "4x3", "1-2", "", "abc", "1:3"]
BROKEN = [say("app.broken", lang)[:30] for lang in LANGUAGES] + ["has encountered an error"]

# Widgets by the start of their keys, and what they may change.
READING = "target|task|window|inputs|more_targets|sheet|header_row|decimal_mark"
READING += "|missing|date_order|fill_gaps|rows_|data_role|test_"
MAY_EDIT = re.compile(
    f"slider_|setting_|noise|data_(train|scaling|series|split)|train_on|stop_|use_problem|{READING}"
)
MAY_OPEN = re.compile(
    f"entry--|back_|use_|edit_problem|watch|open_|data_upload|experiment_upload|link|{READING}"
)
MAY_ANSWER = re.compile("answer_|clear_sure|copy_earlier|use_problem")
MAY_REMOVE = re.compile("remove_entry_sure")
ONE_SETTING = re.compile(r"(?:slider|setting)_(\w+)--")

CONTROLS = """() => {
  const kinds = `button, input, select, textarea, summary, [role=radio], .scatterlayer .point`;
  const top = [...document.querySelectorAll("[role=dialog], [data-testid=stPopoverBody]")].at(-1);
  const page = document.querySelectorAll(".stMain, [data-testid=stSidebarUserContent]");
  const where = top ? [top] : page;
  const unwanted = `.stElementToolbar, .stTooltipIcon > .stTooltipHoverTarget > button, .modebar,
    [data-testid=stFileUploaderDropzone] button, [data-act=present], .stMultiSelect input ~ *`;
  window.walked = [...where].flatMap((root) => [...root.querySelectorAll(kinds)]).filter((e) =>
    !e.disabled && !e.closest(unwanted) && (e.type === "file" || e.checkVisibility()) &&
    (!e.matches(".point") || e.closest("[class*=st-key-dots--]")));
  return window.walked.map((e, index) => ({
    index,
    kind: e.matches(".point") ? "dot" : e.getAttribute("role") ||
      (e.matches("input") ? e.type : e.tagName.toLowerCase()),
    key: e.closest("[class*=st-key-]")?.className.match(/st-key-(\\S+)/)[1] ?? "",
    name: (e.ariaLabel || e.textContent).trim().slice(0, 30),
    area: top ? "top" : e.closest(".stMain") ? "main" : "side",
  }));
}"""
# The page is at rest once nothing has run, or been saved, for some frames in a row.
AT_REST = """(quiet) => new Promise((resolve) => {
  const busy = `html:not([data-kept=kept]), .stApp:not([data-test-script-state=notRunning]),
    [data-testid=stFileChipIconSpinner], [aria-busy=true], .stSkeleton`;
  const start = performance.now();
  let calm = 0; // in looks, not in time: a long task can pass before a widget has sent its value
  const look = () => {
    const waited = performance.now() - start;
    calm = document.querySelector(busy) || !document.querySelector(".stApp") ? 0 : calm + 1;
    const isLong = waited > 2500 && document.querySelector("[class*=st-key-stop_] button");
    if (calm > quiet / 10 || isLong || waited > 120000) resolve(calm > quiet / 10);
    else setTimeout(look, 10);
  };
  look();
})"""


def tables(chance):
    """Files of each kind, as functions of their number of rows."""
    numbers = [round(chance.uniform(0, 9), 2) for _ in range(200)]

    def csv(header, row):
        return lambda count: "\n".join([header, *(row(n, *numbers[n:][:3]) for n in range(count))])

    return [
        csv("a,b,kind", lambda n, a, b, c: f"{a},{b + n % 3},{'xyz'[n % 3]}"),
        csv("a,b,price", lambda n, a, b, c: f"{a},{b},{100 * c}"),
        csv("town,size,ok", lambda n, a, b, c: f"{['Bogor', 'Solo'][n % 2]},{a},{'ny'[b > 4]}"),
        csv("month,sales", lambda n, a, b, c: f"{2015 + n // 12}-{n % 12 + 1:02}-01,{a}"),
        csv("a,harga,b", lambda n, a, b, c: f"{a},{100 * c},{b}"),  # its target is a question
        csv("a,b,kind", lambda n, a, b, c: f"{'oops' if n == 7 else a},{b},{'xy'[n % 2]}"),
        lambda count: f"layer,quantity,unit,value\n1,z_in,1,0.{count}\n1,z,1,0.5\n",
    ]


class Walk:
    def __init__(self, page, address, seed):
        self.page, self.address, self.chance = page, address, random.Random(seed)
        self.tables = tables(self.chance)
        self.file = self.tables[0], 30
        self.done, self.faults, self.pages, self.missed = [], [], set(), 0
        self.last = None  # the control that was last used
        self.asked = []  # the keys of the widgets used since the workspace was last looked at
        page.set_default_timeout(4000)
        page.set_default_navigation_timeout(60_000)
        page.on("pageerror", lambda error: self.fault(f"script error: {error}"))
        self.unanswered = False  # on a busy machine, the server is slow to say that it has begun
        page.on("websocket", self.listen)
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("download", lambda download: download.cancel())

    def listen(self, socket):
        socket.on("framesent", lambda _: setattr(self, "unanswered", True))
        socket.on("framereceived", lambda _: setattr(self, "unanswered", False))

    def take(self, actions):
        """Returns the faults, each with the actions that led to it."""
        self.page.goto(self.address)
        self.rest()
        before, late = self.kept(), []
        while len(self.done) < actions and self.missed < 20 + actions // 4:
            try:
                self.done.append(self.act())
            except Error:  # it went away or was covered; part of the action may have been done
                self.missed += 1
                self.page.keyboard.press("Escape")
            self.rest()
            after = self.kept()
            for fault in [*unasked(before, after, late + self.asked), *self.wrongly_shown(after)]:
                self.fault(fault)
            # On a busy machine, an action that has shown no effect yet may show it next time.
            late = self.asked if before == after else []
            before, self.asked = after, []
            self.pages.add(urlsplit(self.page.url).path)
        return self.faults

    def fault(self, text):
        self.faults.append("\n  ".join([f"after action {len(self.done)}: {text}", *self.done[-6:]]))

    def rest(self):
        """Streamlit waits up to 200 ms before it sends a slider's value. A long run is stopped."""
        for tries in range(20):
            with suppress(Error):  # the page may be loading
                if not self.page.evaluate(AT_REST, 240):
                    self.asked.append("stop_")
                    self.page.locator("[class*=st-key-stop_] button").first.click()
                elif not self.unanswered or tries > 10:  # a report to a page that is gone has none
                    return
        self.fault("the page does not come to rest")

    def kept(self):
        return json.loads(
            json.loads(self.page.evaluate("sessionStorage['bpviz.workspace']"))["index"]
        )

    def wrongly_shown(self, kept):
        text = self.page.locator("body").inner_text()
        yield from (f"the page says “{words}”" for words in BROKEN if words in text)
        thumbs = self.page.locator("[class*=st-key-slider_alpha] [data-testid=stSliderThumbValue]")
        shown = [float(thumb.replace(",", ".")) for thumb in thumbs.all_inner_texts()]
        settings = kept["entries"][kept["current"]]["experiment"]["settings"]
        sliders = int(Settings(**settings).update_rule.uses("alpha"))
        chosen = settings.get("alpha") if sliders else None
        linked = parse_qs(urlsplit(self.page.url).query).get("alpha", [None])[0]
        if len(shown) != sliders or any([float(a)] != shown for a in (chosen, linked) if a):
            yield f"the sidebar shows α = {shown}, for {chosen} and a link with {linked}"

    def act(self):
        page, chance = self.page, self.chance
        found = page.evaluate(CONTROLS)
        again = [c for c in found if self.last and _same(c, self.last)]
        if again and chance.random() < 0.35:
            return self.use(chance.choice(again), found)
        if not found or found[0]["area"] == "top":
            if found and chance.random() < 0.6:
                return self.use(chance.choice(found), found)
            page.keyboard.press("Escape")
            return "Escape"
        weights = {
            "page": 14,
            "side": 18,
            "list": 8,
            "main": 50,
            "file": 12,
            "reload": 4,
            "link": 2,
        }
        move = chance.choices(list(weights), list(weights.values()))[0]
        if move == "page":
            unseen = [n for n, path in enumerate(PAGES) if f"/{path}" not in self.pages]
            name = chance.choice(unseen or range(len(PAGES)))
            page.get_by_test_id("stTopNavLink").nth(name).click()
            return f"go to /{PAGES[name]}"
        if move == "reload":
            page.reload()
            return "reload"
        if move == "link":
            self.asked.append("link")
            page.goto(f"{self.address}/{(link := chance.choice(LINKS))}")
            return f"open {link[:40]}"
        tests = {"file": lambda c: c["kind"] == "file", "list": lambda c: "entry--" in c["key"]}
        pool = list(filter(tests.get(move, lambda c: c["area"] == move), found))
        pool = pool or [control for control in found if control["area"] == "main"] or found
        kind = chance.choice(
            sorted({control["kind"] for control in pool})
        )  # boxes outnumber buttons
        return self.use(chance.choice([c for c in pool if c["kind"] == kind]), found)

    def use(self, control, found):
        page, chance, kind = self.page, self.chance, control["kind"]
        element = page.evaluate_handle("n => walked[n]", control["index"]).as_element()
        repeated, self.last = self.last and _same(control, self.last), control
        self.asked.append(control["key"])
        did = f"{kind} {control['key'].partition('--')[0]} “{control['name']}”"
        if kind == "file":
            write, rows = self.file
            if repeated or chance.random() < 0.4:  # the same again, longer or cut off
                self.file = write, min(max(rows + chance.choice([0, 1, -9]), 12), 150)
            else:
                self.file = chance.choice(self.tables), chance.choice([20, 36, 140])
            content = self.file[0](self.file[1]).encode()
            element.set_input_files({"name": "table.csv", "mimeType": "", "buffer": content})
            return f"{did} ← {content[:12]}, {self.file[1]} rows"
        if kind == "combobox":
            element.click()
            options = page.get_by_role("listbox").get_by_role("option")
            options.first.hover(timeout=1500)
            if chance.random() < 0.3:
                page.mouse.wheel(0, chance.choice([-900, 300, 600]))
                page.wait_for_timeout(150)
            option = options.nth(chance.randrange(options.count() or 1))
            did += f" → {option.inner_text()}"
            option.click()
            if page.get_by_role("listbox").count():
                page.keyboard.press("Escape")
        elif kind == "select":
            element.select_option(index=chance.randrange(element.evaluate("e => e.length")))
        elif kind in ("range", "slider"):
            element.press(key := chance.choice(["ArrowRight", "ArrowLeft", "ArrowRight", "Home"]))
            did += f" {key}"
        elif kind in ("text", "number", "textarea"):
            did += self.type_in(element, control, found)
        elif kind in ("checkbox", "switch", "radio", "dot"):
            element.click(force=True)
        else:
            element.click()
        return did

    def type_in(self, element, control, found):
        """As people do: no Enter, but straight on to a button, or to nothing in particular."""
        chance, kind = self.chance, control["kind"]
        text = chance.choice(TYPED[:5] if kind == "number" else TYPED)
        if kind == "textarea" and chance.random() < 0.5:
            text = chance.choice(self.tables)(chance.choice([20, 21]))
        buttons = [c for c in found if c["kind"] == "button" and c["area"] == control["area"]]
        following = chance.choice(buttons) if buttons and chance.random() < 0.4 else None
        element.fill(text)
        if following:
            self.asked.append(following["key"])
            self.page.evaluate_handle("n => walked[n]", following["index"]).as_element().click()
        else:
            element.evaluate("e => e.blur()")
        return f" ← {text[:14]!r}, then {following and following['key']}"


def _same(one, other):
    return (one["kind"], one["key"].partition("--")[0]) == (
        other["kind"],
        other["key"].partition("--")[0],
    )


def unasked(before, after, asked):
    """What differs between two kept workspaces, and none of the widgets `asked` could change."""

    def may(pattern):
        return any(pattern.match(key) for key in asked)

    def work(entry):
        return {name: entry[name] for name in ("experiment", "stopped", "set_aside", "source")}

    def answers(kept):
        attempts = kept["practice"]["attempts"].items()
        return {(name, n): a["texts"] for name, of in attempts for n, a in of.items() if a["texts"]}

    if after["current"] != before["current"] and not (may(MAY_OPEN) or may(MAY_REMOVE)):
        yield "another experiment is in use"
    editable = {before["current"]}
    for name, entry in before["entries"].items():
        if name in editable and may(MAY_REMOVE):
            continue
        if name not in after["entries"]:
            yield f"{name} is gone"
        elif work(entry) != work(after["entries"][name]) and not (
            name in editable and may(MAY_EDIT)
        ):
            yield f"{name} changed: {work(entry)} → {work(after['entries'][name])}"
    if len(asked) == 1 and (one := ONE_SETTING.match(asked[0])):
        old, new = (k["entries"][k["current"]]["experiment"]["settings"] for k in (before, after))
        moved = {name for name in old | new if old.get(name) != new.get(name)}
        gave_way = Settings(**new).update_rule.defaults if one[1] == "optimizer" else ()
        if moved - {one[1], "hidden", *gave_way}:
            yield f"{one[1]} changed {moved - {one[1]}}"
    if answers(before) != answers(after) and not may(MAY_ANSWER):
        yield "the answers changed"
    if before["pins"] != after["pins"] and not may(re.compile("pin|unpin_|stop_")):
        yield "the pins changed"
    for form in ("export", "curve", "study", "data", "code", "classroom", "view"):
        old, new = (
            {k: v for k, v in kept[form].items() if k != "detail"} for kept in (before, after)
        )
        if not asked and old != new:
            yield f"the {form} form changed: {old} → {new}"
