from dataclasses import replace

import numpy as np
import pytest

from bpviz import InputError
from bpviz.explain.view import View
from bpviz.studies import Paper, paper_study
from bpviz.studies.kholis_2015 import RECOGNITION, paper_designs, published
from bpviz.studies.kholis_conclusions import conclusions
from bpviz.studies.measure import EPOCHS
from bpviz.studies.runner import Job

pytestmark = pytest.mark.slow

# A separate program under the same reading, 200 seeds: (table, row, epochs, recognition rate).
INDEPENDENT = [
    (0, 0, 209, 97.0),
    (0, 1, 107, 96.9),
    (0, 2, 73, 96.9),
    (0, 4, 45, 97.0),
    (0, 6, 33, 96.9),
    (0, 8, 27, 96.9),
    (1, 0, 120, 97.0),
    (1, 6, 42, 97.0),
    (2, 0, 4000, 63.6),
    (2, 1, 107, 96.9),
    (2, 3, 90, 96.5),
]


@pytest.fixture(scope="module")
def paper():
    return paper_study()


def verdicts(paper):
    return {c.name: c.verdict for found in conclusions(paper.tables, View()) for c in found.claims}


def test_the_published_trials_add_up_to_the_published_means():
    assert [len(table) for table in published()] == [9, 9, 4]
    for row in (row for table in published() for row in table):
        assert np.mean(row.trials) == pytest.approx(row.recognition_rate, abs=1e-3)


@pytest.mark.parametrize(("table", "place", "epochs", "rate"), INDEPENDENT)
def test_it_agrees_with_an_independent_program_within_trial_noise(table, place, epochs, rate):
    # It takes many: epochs have a long tail, and one unit fails rarely but badly.
    trials = 100 if epochs == 4000 else 200
    design = paper_designs({}, trials)[table]
    (study,) = Job([replace(design, conditions=(design.conditions[place],))]).finish()
    for measure, theirs, rounding in ((EPOCHS, epochs, 0.5), (RECOGNITION, rate, 0.05)):
        mean, sd, *_ = study.rows[0].spread(measure)
        assert abs(mean - theirs) <= rounding + 3 * sd * np.sqrt(1 / trials + 1 / 200)


def test_the_conclusions(paper):
    assert len(paper.records()) == 220
    found = verdicts(paper)
    assert found["alpha_epochs"] == found["learns"] == "supported"
    assert found["alpha_best"] == found["momentum_best"] == "unsupported"
    assert found["hidden_rate"] == "partly"
    assert "because it fits Table 1" in " ".join(repr(paper).split())


def with_rates(paper, table, rate):
    """The same run, had one table's recognition rates been `rate(row, trial)`."""

    def changed(n, trial):
        return replace(trial, scores={"recognition_rate": {"all": rate(n, trial.number - 1)}})

    tables = list(paper.tables)
    rows = (
        replace(row, trials=tuple(changed(n, trial) for trial in row.trials))
        for n, row in enumerate(tables[table].rows)
    )
    tables[table] = replace(tables[table], rows=tuple(rows))
    return Paper(tables)


def test_the_conclusions_follow_the_run(paper):
    peak_at_07 = verdicts(with_rates(paper, 1, lambda row, n: 90 - 2 * abs(row - 6) + n % 2))
    assert peak_at_07["momentum_best"] == peak_at_07["momentum_rate"] == "supported"
    falling = verdicts(with_rates(paper, 1, lambda row, n: 90 - 2 * row + n % 2))
    assert falling["momentum_best"] == falling["momentum_rate"] == "contradicted"


def test_one_hidden_unit_fails_only_by_the_threshold_rule(paper):
    largest = paper_study(decision="largest")
    rates = [run.tables[2].rows[0].spread(RECOGNITION).mean for run in (paper, largest)]
    assert rates[0] < 70 < 95 < rates[1]
    assert "departs from that reading" in repr(largest) and "departs" not in repr(paper)


def test_one_trial_is_too_few_to_conclude_from():
    assert conclusions(paper_study(1).tables, View()) == []


def test_what_the_paper_states_cannot_be_changed():
    with pytest.raises(InputError, match="alpha cannot be changed"):
        paper_study(alpha=0.5)


def test_a_trend_that_turns_back_is_said_to(paper):
    rates = [60, 96, 97, 93]
    changed = with_rates(paper, 2, lambda row, trial: rates[row] + (row * trial) % 3 / 10)
    claims = (claim for found in conclusions(changed.tables, View()) for claim in found.claims)
    claim = next(claim for claim in claims if claim.name == "hidden_rate")
    assert claim.verdict == "partly" and "the trend turns" in claim.evidence.text()
