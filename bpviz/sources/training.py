"""`bpviz.train`"""

from bpviz.engine import train as engine
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.sources import Source, load


def train(
    source: Source,
    settings: Settings | None = None,
    weights: object = None,
    *,
    progress: bool = True,
) -> Run:
    """Train a network by backpropagation.

    Parameters
    ----------
    source : what `bpviz.load` takes or gives, or a Run
        Such as "iris", a file's path, a DataFrame or (X, y).
    settings : Settings, optional
        They win over an experiment's own, and over the data set's defaults.
    weights : list of arrays of shape (units below + 1, units), optional
        The first weights: one matrix a layer, with the bias as row 0. By default an experiment's
        own, or else drawn from the seed.
    progress : bool, default True
        Show a progress bar if the run takes longer than a second.

    Returns
    -------
    Run
        Ctrl-C ends it at the end of an epoch, with `stop_reason == "interrupted"`.

    Raises
    ------
    InputError
        Before any training, if the data, settings and weights do not fit together.

    Examples
    --------
    >>> run = bpviz.train("iris", bpviz.Settings(hidden=3))
    >>> run.stop_reason
    'target_error'
    """
    return engine.train(load(source), settings, weights, progress=progress)
