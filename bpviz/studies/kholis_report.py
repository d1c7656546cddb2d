"""`Paper`: Kholis's study as it ran here, reported beside the published numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bpviz.engine.settings import Settings
from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.html import html_of
from bpviz.export.terminal import terminal_text
from bpviz.locales import say
from bpviz.studies.analysis import Study
from bpviz.studies.kholis_2015 import READING, RECOGNITION, STATED, published
from bpviz.studies.kholis_conclusions import conclusions
from bpviz.studies.measure import EPOCHS
from bpviz.studies.tables import beside_table
from bpviz.studies.wording import mark_notes, setting_name, settings_text, value_text


@dataclass(frozen=True, eq=False, repr=False)
class Paper:
    """The paper's study, run again."""

    tables: Sequence[Study]

    @property
    def settings(self) -> Settings:
        return self.tables[0].design.experiment.settings

    @property
    def stopped(self) -> bool:
        return any(table.stopped for table in self.tables)

    def records(self) -> list[dict[str, Any]]:
        """Each names all three of the paper's settings, so that the tables share their columns."""
        shared = {rows[0].parameter: STATED.chosen[rows[0].parameter] for rows in published()}
        return [
            {"table": number, **shared, **record}
            for number, table in enumerate(self.tables, start=1)
            for record in table.records()
        ]

    def __repr__(self) -> str:
        """The tables and the conclusions, as `bpviz study --paper` prints them."""
        return terminal_text(paper_blocks(self, View()))

    def _repr_html_(self) -> str:
        return html_of(paper_blocks(self, View()))


def paper_blocks(paper: Paper, view: View) -> list[Paragraph | Table]:
    lang = view.lang
    opening = [say("paper.credit", lang), *reading(paper, lang), ""]
    tables: list[Paragraph | Table] = []
    for number, (study, printed) in enumerate(zip(paper.tables, published(), strict=True), start=1):
        tables += [Paragraph(table_title(number, lang)), beside_table(study.rows, printed, view)]
    notes = paper_cautions(paper, lang)
    for conclusion in conclusions(paper.tables, view):
        word = say(f"paper.verdict.{conclusion.verdict}", lang)
        notes += ["", f"{say('paper.conclusion', lang, number=conclusion.number)}: {word}"]
        notes += [
            f"- {say(f'paper.claim.{claim.name}', lang)} "
            f"[{say(f'paper.verdict.{claim.verdict}', lang)}] {claim.evidence.text(lang)}"
            for claim in conclusion.claims
        ]
    notes += ["", say("paper.tests", lang), "", say("paper.gaps_title", lang)]
    notes += [f"- {gap}" for gap in gaps(paper, view)]
    return [*map(Paragraph, opening), *tables, *map(Paragraph, notes)]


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
    """How far this run is from each published table, and why some differences must remain."""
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
