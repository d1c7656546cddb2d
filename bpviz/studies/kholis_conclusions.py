"""Kholis's four conclusions, claim by claim, each judged by the tables as they ran here."""

from collections.abc import Sequence
from typing import NamedTuple

from bpviz.explain.view import View
from bpviz.locales import Message
from bpviz.studies.analysis import Study
from bpviz.studies.kholis_2015 import RECOGNITION, STATED
from bpviz.studies.measure import EPOCHS, ERROR, Measure
from bpviz.studies.outcomes import Row
from bpviz.studies.significance import FEWEST_ROUNDS, trend
from bpviz.studies.wording import interval_text, row_label, row_list, value_text

RISES, FALLS = 1, -1


class Claim(NamedTuple):
    name: str  # its wording is `paper.claim.<name>`
    verdict: str  # supported, partly, unsupported (noise could explain it) or contradicted
    evidence: Message


class Conclusion(NamedTuple):
    number: int
    claims: list[Claim]

    @property
    def verdict(self) -> str:
        verdicts = {claim.verdict for claim in self.claims}
        if verdicts == {"supported"}:
            return "supported"
        return "partly" if verdicts & {"supported", "partly"} else "unsupported"


def conclusions(tables: Sequence[Study], view: View) -> list[Conclusion]:
    """There are none if too few trials have finished to judge by."""
    if min(len(table.rounds) for table in tables) < FEWEST_ROUNDS:
        return []
    alpha, momentum, hidden = tables
    claims = [
        [
            _trend("alpha_epochs", alpha, EPOCHS, FALLS, view),
            _trend("alpha_rate", alpha, RECOGNITION, RISES, view),
            _best("alpha_best", alpha, [0.7, 0.9], view),
        ],
        [
            _trend("momentum_rate", momentum, RECOGNITION, RISES, view),
            _best("momentum_best", momentum, [0.7], view),
        ],
        [
            _trend("hidden_epochs", hidden, EPOCHS, FALLS, view),
            _trend("hidden_error", hidden, ERROR, FALLS, view),
            _trend("hidden_rate", hidden, RECOGNITION, RISES, view),
            _best("hidden_best", hidden, [(2,)], view),
        ],
        [_learns(alpha, view)],
    ]
    return [Conclusion(number, found) for number, found in enumerate(claims, start=1)]


def _trend(name: str, study: Study, measure: Measure, claimed: int, view: View) -> Claim:
    table = study.paired(measure)
    found = claimed * trend(table)
    first, second, *_, last = study.rows
    if found == 1 and claimed * trend(table[1:]) != 1:
        verdict = "partly"  # the first row alone makes the trend, as one hidden unit can
    else:
        verdict = {1: "supported", 0: "unsupported", -1: "contradicted"}[found]
    means = {
        place: _mean_at(row, measure, view)
        for place, row in (("first", first), ("second", second), ("last", last))
    }
    if verdict in ("supported", "partly") and (turn := _turn(study, measure, claimed)):
        best, back = (_mean_at(row, measure, view) for row in turn)
        return Claim(
            name, verdict, Message("paper.turns", first=means["first"], best=best, back=back)
        )
    return Claim(name, verdict, Message(f"paper.trend.{verdict}", **means))


def _turn(study: Study, measure: Measure, claimed: int) -> tuple[Row, Row] | None:
    """The best row and a later one, if the study's own test finds that one to be worse."""
    found = study.compare(measure)
    if found.best is None or (claimed == RISES) != measure.higher_is_better:
        return None
    later = [row for row in study.rows[study.rows.index(found.best) :] if row in found.worse]
    return (found.best, later[-1]) if later else None


def _best(name: str, study: Study, values: list[object], view: View) -> Claim:
    claimed = [row for row in study.rows if any(v in values for v in row.condition.values.values())]
    found = study.compare(RECOGNITION)
    if found.best is None:
        return Claim(name, "unsupported", Message("studies.verdict.too_few"))
    leaders = [row for row in study.rows if row is found.best or row in found.tied]
    if not set(leaders) & set(claimed):
        verdict = "contradicted"
    else:
        verdict = "supported" if set(leaders) <= set(claimed) else "unsupported"
    evidence = Message(
        f"paper.best.{verdict}",
        best=_mean_at(found.best, RECOGNITION, view),
        tied=row_list(found.tied, view.lang),
    )
    return Claim(name, verdict, evidence)


def _learns(alpha: Study, view: View) -> Claim:
    """At the paper's own settings, on the test rows."""
    held_out = Measure("recognition_rate", "test")
    row = next(row for row in alpha.rows if row.condition.values["alpha"] == STATED.alpha)
    found = row.spread(held_out)
    guessing = 100 / len(row.condition.experiment.data.classes or ())
    evidence = Message(
        "paper.learns",
        mean=value_text(held_out, found.mean, view),
        rows=row.condition.scored_rows["test"],
        interval=interval_text(held_out, found, view),
        guessing=value_text(held_out, guessing, view),
    )
    return Claim("learns", "supported" if found.low > guessing else "unsupported", evidence)


def _mean_at(row: Row, measure: Measure, view: View) -> Message:
    mean = value_text(measure, row.spread(measure).mean, view)
    return Message("paper.mean_at", mean=mean, where=row_label(row, view.lang))
