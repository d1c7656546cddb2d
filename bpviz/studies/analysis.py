"""`Study`: a design's finished trials, compared under one measure and reported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.engine.settings import Settings
from bpviz.explain.view import View
from bpviz.export.blocks import Paragraph, Table
from bpviz.export.html import html_of
from bpviz.export.terminal import terminal_text
from bpviz.locales import say
from bpviz.studies import wording
from bpviz.studies.conditions import Condition
from bpviz.studies.design import Design
from bpviz.studies.measure import Measure
from bpviz.studies.outcomes import Comparison, Row, Trial
from bpviz.studies.significance import FEWEST_ROUNDS, RISK, pair_p_values
from bpviz.studies.tables import study_table, trials_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    design: Design
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, design: Design, finished: Mapping[tuple[Condition, int], Trial]) -> "Study":
        numbers = range(1, design.trials + 1)
        rows = (
            Row(c, tuple(finished[c, n] for n in numbers if (c, n) in finished))
            for c in design.conditions
        )
        return cls(design, tuple(rows))

    @cached_property
    def trials(self) -> list[Trial]:
        return [trial for row in self.rows for trial in row.trials]

    @property
    def stopped(self) -> bool:
        return len(self.trials) < self.design.runs

    @cached_property
    def rounds(self) -> set[int]:
        """The trial numbers that every condition has finished."""
        return set.intersection(*({trial.number for trial in row.trials} for row in self.rows))

    def paired(self, measure: Measure) -> Floats:
        """[row, round]"""
        return np.array(
            [[t.value(measure) for t in row.trials if t.number in self.rounds] for row in self.rows]
        )

    def compare(self, measure: Measure | None = None) -> Comparison:
        """The row with the best mean, and which of the others can be told apart from it."""
        measure = measure or self.design.measure()
        sound = [
            not any(t.unstable for t in row.trials) and bool(np.isfinite(row.values(measure)).all())
            for row in self.rows
        ]
        rows = [row for row, is_sound in zip(self.rows, sound, strict=True) if is_sound]
        broken = [row for row in self.rows if row not in rows]
        if len(rows) < min(2, len(self.rows)) or len(self.rounds) < FEWEST_ROUNDS:
            return Comparison(None, [], [], broken, {})
        table = self.paired(measure)[sound]
        # Rounded, so that binary noise does not break a tie.
        means = np.array([float(f"{mean:.12g}") for mean in table.mean(axis=1)])
        best = int(means.argmax() if measure.higher_is_better else means.argmin())
        if len(rows) == 1:
            return Comparison(rows[0], [], [], broken, {})
        overlap = max(row.condition.overlap(measure.part) for row in rows)
        p_values = pair_p_values(table, self._grain(measure), overlap)[best].tolist()
        p = {row: p for row, p in zip(rows, p_values, strict=True) if row is not rows[best]}
        tied, worse = [r for r in p if p[r] >= RISK], [r for r in p if p[r] < RISK]
        least_bad = max((row.merit(measure) for row in worse), default=-np.inf)
        unsteady = [row for row in tied if row.merit(measure) <= least_bad]
        return Comparison(rows[best], tied, worse, broken, p, unsteady)

    def panels(self) -> dict[Any, "Study"]:
        """For charts, which show two things: by each value of a third, the rows that have it."""
        varied = list(self.design.varied.items())
        if len(varied) < 3:
            return {None: self}
        panels, values = {}, varied[2][1]
        for place, value in enumerate(values):
            rows = self.rows[place :: len(values)]
            conditions = tuple(row.condition for row in rows)
            design = replace(self.design, varied=dict(varied[:2]), conditions=conditions)
            panels[value] = Study(design, rows)
        return panels

    def records(self) -> list[dict[str, Any]]:
        return [trial.record() for trial in self.trials]

    def to_frame(self) -> "pd.DataFrame":
        """One row a trial, with the columns of the CSV file."""
        import pandas as pd  # slow to import, and training does not need it

        return pd.DataFrame(map(flatten, self.records()))

    def __repr__(self) -> str:
        """The table and the verdict, as `bpviz study` prints them."""
        return terminal_text(study_blocks(self, self.design.measure(), View()))

    def _repr_html_(self) -> str:
        return html_of(study_blocks(self, self.design.measure(), View()))

    def _grain(self, measure: Measure) -> float:
        if measure.score == "recognition_rate":
            return 100 / min(row.condition.scored_rows[measure.part] for row in self.rows)
        return 1.0 if measure.score == "epochs" else 0.0


def flatten(record: Mapping[str, Any]) -> dict[str, Any]:
    """A trial's record with one plain value a column: `recognition_rate_test`, and "8x4"."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}_{part}": number for part, number in value.items()}
        else:
            flat[name] = Settings.fields[name].write(value) if isinstance(value, tuple) else value
    return flat


def study_blocks(study: Study, measure: Measure, view: View) -> list[Paragraph | Table]:
    lang, found = view.lang, study.compare(measure)
    title = say("studies.table_title", lang, measure=wording.measure_name(measure, lang))
    table = study_table(study.design, study.rows, measure, found, view)
    notes = [" ".join(wording.verdict(measure, found, view)), *cautions(study, measure, lang)]
    notes += ["", wording.method(study.design, lang), wording.description(study.design, lang), ""]
    notes.append(wording.trials_title(study.design, measure, lang))
    each = trials_table(study.design, study.rows, measure, view)
    return [Paragraph(title), table, *map(Paragraph, notes), each]


def cautions(study: Study, measure: Measure, lang: str, advise: bool = True) -> list[str]:
    """What a reader must know before trusting the table. A thesis has no use for the advice."""
    design, notes = study.design, []

    def advised(note: str, advice: str) -> str:
        return f"{note} {say(advice, lang)}" if advise else note

    if study.stopped:
        counts = {"done": len(study.trials), "total": design.runs, "rounds": len(study.rounds)}
        notes.append(say("studies.note.stopped", lang, **counts))
    notes += wording.mark_notes(study.trials, lang)
    if measure.part in ("train", "all"):
        notes.append(say(f"studies.note.{'seen' if 'test' in design.parts else 'no_test'}", lang))
    if measure.part == "test" and len(design.conditions) > 1:
        unable = advised(say("studies.note.no_validation", lang), "studies.advice.no_validation")
        notes.append(say("studies.note.on_test", lang) if "validation" in design.parts else unable)
    if design.has_folds and design.experiment.data.test_rows:
        count = len(design.experiment.data.chosen_test)
        note = say("studies.note.test_kept_out", lang, count=count)
        notes.append(advised(note, "studies.advice.test_kept_out"))
    for name in design.followers:
        every = (condition.settings.as_dict() for condition in design.conditions)
        used = dict.fromkeys(settings[name] for settings in every if name in settings)
        values = "; ".join(wording.setting_text(name, value, lang) for value in used)
        label = wording.short_name(name, lang)
        note = say("studies.note.follows", lang, name=label, values=values)
        notes.append(advised(note, "studies.advice.follows"))
    if design.experiment.weights is not None:
        kept = design.conditions[0].experiment.weights is not None
        notes.append(say(f"studies.note.{'given_weights' if kept else 'drawn_weights'}", lang))
    return notes
