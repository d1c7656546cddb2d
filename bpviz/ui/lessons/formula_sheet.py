"""The flowchart and the formulas in two notations, on the page and as a file to print."""

from functools import cache, partial

from bpviz.explain.view import View
from bpviz.lessons.flowchart import flowchart
from bpviz.lessons.formulas import formulas
from bpviz.locales import say
from bpviz.player import bundle
from bpviz.ui.components import asset
from bpviz.ui.maths import equations_html, paragraph, typeset
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import download


def formula_sheet() -> None:
    lang, notation = workspace().view.lang, workspace().view.notation
    typeset(_sheet(lang, notation), "formula_sheet")
    make = partial(printable, lang, notation)
    download(t("lessons.sheet.download"), "bpviz-formulas.html", "text/html", make, light=True)


def printable(lang: str, notation: str = "kholis") -> str:
    """One A4 page that needs no network."""
    title = say("lessons.sheet.title", lang)
    page = (
        "@page { size: A4; margin: 12mm } html { font: 12px sans-serif } body { max-width: 186mm }"
    )
    return (
        f'<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>{title}</title>'
        f"<style>{bundle.styles()}{asset('typeset.css')}{page}</style>"
        f'<body class="bpviz-typeset"><h1>{title}</h1>{_sheet(lang, notation)}</body></html>'
    )


@cache
def _sheet(lang: str, chosen: str) -> str:
    """The chosen notation stands beside Kholis's, as a dictionary between the two."""
    notations = "kholis", "setiawan" if chosen == "kholis" else chosen
    columns = [formulas(View(lang=lang, notation=notation)) for notation in notations]
    cells = [paragraph(say(f"settings.notation.{n}", lang), "notation") for n in notations]
    for phase in columns[0]:
        cells.append(paragraph(say(f"steps.phase.{phase}", lang), "phase"))
        cells += [equations_html(column[phase]) for column in columns]
    note = " ".join(say(f"lessons.sheet.note.{notation}", lang) for notation in notations)
    return (
        f'<div class="sheet">{flowchart(lang)}<div class="both">{"".join(cells)}</div></div>'
        + paragraph(note, "quiet")
    )
