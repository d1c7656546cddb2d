import numpy as np
import pytest
from scipy import stats

import bpviz
from bpviz.studies.analysis import Study
from bpviz.studies.design import make_design
from bpviz.studies.outcomes import Row, Trial
from bpviz.studies.significance import holm, pair_p_values, spread, trend

pytestmark = pytest.mark.slow

# Student (1908), the extra hours of sleep of ten patients under two drugs. R's t.test(paired=TRUE)
# gives p = 0.002833 and, for the mean difference, the interval 0.7001142 to 2.4598858.
SLEEP = np.array(
    [
        [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
        [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
    ]
)


def test_students_own_example():
    assert pair_p_values(SLEEP)[0, 1] == pytest.approx(0.002833, abs=1e-6)
    assert spread(SLEEP[1] - SLEEP[0])[2:] == pytest.approx((0.7001142, 2.4598858))


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.005])) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_an_interval_ends_where_the_score_does():
    assert spread(np.array([100, 100, 90.0]), 0, 100).high == 100
    assert np.isnan(spread(np.array([1.0])).low)


def test_the_same_difference_in_every_trial():
    one_flower = 100 / 45
    assert pair_p_values(np.array([[40, 42], [41, 43]]) * one_flower, one_flower)[0, 1] > 0.05
    assert pair_p_values(np.array([[50.0] * 10, [100.0] * 10]), 25)[0, 1] < 1e-6
    assert pair_p_values(np.ones((2, 5)))[0, 1] == 1


def simulated(design, table):
    def trial(condition, number, rate):
        return Trial(
            condition, number, 0, 1, "target_error", 0, {"recognition_rate": {"test": rate}}
        )

    rows = (
        Row(condition, tuple(trial(condition, n, rate) for n, rate in enumerate(rates, start=1)))
        for condition, rates in zip(design.conditions, table.tolist(), strict=True)
    )
    return Study(design, tuple(rows))


def flowers(rng, shape):
    return rng.binomial(45, rng.uniform(0.9, 0.99, shape[1]), shape) / 0.45


NO_DIFFERENCE = {
    "normal": lambda rng, shape: rng.normal(90, 2, shape) + rng.normal(0, 3, shape[1]),
    "unequal spreads": lambda rng, shape: rng.normal(80, np.c_[1 : shape[0] + 1], shape),
    "neighbours alike": lambda rng, shape: 80 + rng.normal(0, 1, shape).cumsum(axis=0),
    "whole flowers": flowers,
    "some trials stall": lambda rng, shape: flowers(rng, shape) - 30 * (rng.random(shape) < 0.1),
}


@pytest.mark.parametrize("noise", NO_DIFFERENCE)
@pytest.mark.parametrize("shape", [(2, 10), (9, 2), (9, 10), (20, 5)])
def test_without_a_true_difference_one_is_claimed_in_5_percent_or_fewer(noise, shape):
    design = make_design(
        bpviz.Experiment(bpviz.load("iris")), {"hidden": f"1:{shape[0]}"}, shape[1]
    )
    rng, studies = np.random.default_rng(1), 400
    tables = (NO_DIFFERENCE[noise](rng, shape) for _ in range(studies))
    claims = sum(bool(simulated(design, table).compare().worse) for table in tables)
    assert claims <= stats.binom.ppf(0.99, studies, 0.05)


def test_a_true_difference_is_found_under_large_noise_that_the_seeds_share():
    design = make_design(bpviz.Experiment(bpviz.load("iris")), {"hidden": "1:9"})
    rng = np.random.default_rng(1)
    table = rng.normal(70, 1, (9, 10)) + rng.normal(0, 10, 10)
    table[3] -= 5
    study = simulated(design, table)
    assert study.compare().worse == [study.rows[3]]


def test_trends():
    rng = np.random.default_rng(1)
    rising = rng.normal(size=(9, 10)) + np.c_[0:9] / 3
    assert (trend(rising), trend(-rising), trend(np.ones((9, 10)))) == (1, -1, 0)
    assert sum(trend(rng.normal(size=(9, 10))) != 0 for _ in range(400)) <= 30
