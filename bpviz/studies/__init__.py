"""Parameter studies: vary up to three things, and see whether a difference is more than noise."""

from collections.abc import Mapping

from bpviz.engine.settings import Settings
from bpviz.engine.train import as_experiment
from bpviz.sources import Source, load
from bpviz.studies.analysis import Study
from bpviz.studies.design import TRIALS, make_design
from bpviz.studies.kholis_2015 import paper_designs
from bpviz.studies.kholis_report import Paper
from bpviz.studies.runner import Job

__all__ = ["Paper", "Study", "paper_study", "study"]


def study(
    source: Source,
    vary: Mapping[str, object] | None = None,
    trials: int = TRIALS.default,
    settings: Settings | None = None,
    *,
    folds: int | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Study:
    """Vary up to three things, and see whether a difference is more than noise.

    Parameters
    ----------
    source : what `bpviz.load` takes or gives, or a Run
        Such as "iris", a file's path, a DataFrame or (X, y).
    vary : dict
        Each setting's values, as a list or as text: "0.1:0.9:0.1" is a range. A series'
        "window" can be varied too. With `folds`, nothing need be.
    trials : int, default 10
        Runs of each combination. Trial n takes the seed + n − 1 under every combination.
    settings : Settings, optional
        What is not varied.
    folds : int, optional
        K-fold cross-validation, in place of the trials: stratified, or moving forward in time for
        data that is split in order.
    workers : int, optional
        How many threads train. By default, one for each core.
    progress : bool, default True
        Show a progress bar if the study takes longer than a second.

    Returns
    -------
    Study
        It prints as a table and a verdict, and `to_frame()` has one row a trial. Ctrl-C keeps the
        finished trials.

    Examples
    --------
    >>> found = bpviz.study(bpviz.load("iris"), {"alpha": [0.2, 0.7], "hidden": "2:4"}, trials=5)
    >>> len(found.rows), len(found.to_frame())
    (6, 30)
    """
    design = make_design(as_experiment(load(source), settings), vary, trials, folds)
    return Job([design], workers).finish(progress)[0]


def paper_study(
    trials: int = TRIALS.default,
    *,
    workers: int | None = None,
    progress: bool = True,
    **reading: object,
) -> Paper:
    """Tables 1 to 3 of Kholis (2015). `reading` sets what the paper leaves open, or the seed."""
    return Paper(Job(paper_designs(reading, trials), workers).finish(progress))
