"""A whole study, or the paper's, as a run of sentences and tables."""

import textwrap
from collections.abc import Iterable, Iterator

from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.studies.kholis_2015 import READING, RECOGNITION, STATED, Paper, published
from bpviz.studies.kholis_conclusions import conclusions
from bpviz.studies.measure import EPOCHS, Measure
from bpviz.studies.results import Study
from bpviz.studies.tables import Table, beside_table, study_table
from bpviz.studies.wording import (
    cautions,
    description,
    mark_notes,
    measure_name,
    setting_name,
    settings_text,
    value_text,
    verdict,
)

LINE_WIDTH = 100

Block = str | Table


def study_blocks(study: Study, measure: Measure, view: View) -> list[Block]:
    found = study.compare(measure)
    return [
        say("studies.table_title", view.lang, measure=measure_name(measure, view.lang)),
        study_table(study, measure, found, view),
        " ".join(verdict(measure, found, view)),
        *cautions(study, measure, view.lang),
        "",
        say("studies.method", view.lang),
        description(study, view.lang),
    ]


def paper_blocks(paper: Paper, view: View) -> list[Block]:
    lang = view.lang
    blocks: list[Block] = [say("paper.credit", lang), *reading(paper, lang), ""]
    for number, (study, printed) in enumerate(zip(paper.tables, published(), strict=True), start=1):
        blocks += [table_title(number, lang), beside_table(study, printed, view)]
    blocks += paper_cautions(paper, lang)
    for conclusion in conclusions(paper, view):
        word = say(f"paper.verdict.{conclusion.verdict}", lang)
        blocks += ["", f"{say('paper.conclusion', lang, number=conclusion.number)}: {word}"]
        blocks += [
            f"- {say(f'paper.claim.{claim.name}', lang)} "
            f"[{say(f'paper.verdict.{claim.verdict}', lang)}] {claim.evidence.text(lang)}"
            for claim in conclusion.claims
        ]
    blocks += ["", say("paper.tests", lang)]
    return [*blocks, "", say("paper.gaps_title", lang), *(f"- {gap}" for gap in gaps(paper, view))]


def table_title(number: int, lang: str) -> str:
    name = setting_name(published()[number - 1][0].parameter, lang)
    return say("paper.table", lang, number=number, name=name)


def reading(paper: Paper, lang: str) -> list[str]:
    """Which reading of the paper is used, and how it came to be chosen."""
    used = {name: getattr(paper.settings, name) for name in READING.chosen}
    changed = {name: value for name, value in used.items() if value != READING.chosen[name]}
    sentences = [say("paper.reading", lang)]
    if changed:
        sentences.append(say("paper.changed", lang, settings=settings_text(changed, lang)))
    return sentences


def paper_cautions(paper: Paper, lang: str) -> list[str]:
    trials = [trial for table in paper.tables for trial in table.trials]
    notes = [say("paper.stopped", lang, done=len(trials))] if paper.stopped else []
    return notes + mark_notes(trials, lang)


def gaps(paper: Paper, view: View) -> list[str]:
    """How far this run is from each published table, and why some of that cannot be closed."""
    sentences = []
    for number, (study, printed) in enumerate(zip(paper.tables, published(), strict=True), start=1):
        if not study.rounds:
            continue
        pairs = list(zip(study.rows, printed, strict=True))
        ratios = [theirs.epochs / row.spread(EPOCHS).mean for row, theirs in pairs]
        points = max(abs(t.recognition_rate - row.spread(RECOGNITION).mean) for row, t in pairs)
        low, high, points = (float(f"{x:.2g}") for x in (min(ratios), max(ratios), points))
        sentences.append(
            say("paper.gap", view.lang, number=number, low=low, high=high, points=points)
        )
    first, second, third = (
        value_text(EPOCHS, row.epochs, view)
        for table in published()
        for row in table
        if row.value == STATED.chosen[row.parameter]
    )
    epochs = say("paper.same_settings", view.lang, first=first, second=second, third=third)
    theirs = sum(row.seconds * len(row.trials) for table in published() for row in table)
    ours = sum(trial.seconds for table in paper.tables for trial in table.trials)
    times = say("paper.times", view.lang, minutes=round(theirs / 60), seconds=round(ours, 2))
    return [epochs, *sentences, times]


def study_lines(study: Study, measure: Measure, view: View) -> list[str]:
    return list(_lines(study_blocks(study, measure, view)))


def paper_lines(paper: Paper, view: View) -> list[str]:
    return list(_lines(paper_blocks(paper, view)))


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, str):
            indent = "  " if block.startswith("- ") else ""
            yield textwrap.fill(block, LINE_WIDTH, subsequent_indent=indent)
            continue
        rows = [block.header, *block.texts()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True))
        yield ""
