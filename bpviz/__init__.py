"""See, check and teach backpropagation, one number at a time.

>>> import bpviz
>>> run = bpviz.train(bpviz.load("iris"), bpviz.Settings(alpha=0.7, hidden=(3,)))
>>> run.trace(epoch=3, pattern=17).delta_k.shape
(3,)
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Dataset", "Experiment", "InputError", "Run", "Settings", "Trace"]
__all__ += ["check", "check_gradients", "from_matlab", "load", "predict", "save", "study"]
__all__ += ["report", "show", "to_matlab", "train"]

# Each loads on first use, so that the command can answer Ctrl-C and --version from the start.
_ON_DEMAND = {
    "Dataset": "bpviz.data.dataset",
    "Experiment": "bpviz.engine.plan",
    "InputError": "bpviz.errors",
    "Run": "bpviz.engine.run",
    "Settings": "bpviz.engine.settings",
    "Trace": "bpviz.engine.trace",
    "from_matlab": "bpviz.data.matlab_weights",
    "load": "bpviz.sources",
    "to_matlab": "bpviz.data.matlab_weights",
    "train": "bpviz.sources.training",
    "check": "bpviz.practice",
    "check_gradients": "bpviz.practice.programs.checking",
    "predict": "bpviz.sources.prediction",
    "report": "bpviz.studies.report",
    "save": "bpviz.export",
    "show": "bpviz.export.notebook",
    "study": "bpviz.studies",
}

if TYPE_CHECKING:
    from bpviz.data.dataset import Dataset
    from bpviz.data.matlab_weights import from_matlab, to_matlab
    from bpviz.engine.plan import Experiment
    from bpviz.engine.run import Run
    from bpviz.engine.settings import Settings
    from bpviz.engine.trace import Trace
    from bpviz.errors import InputError
    from bpviz.export import save
    from bpviz.export.notebook import show
    from bpviz.practice import check
    from bpviz.practice.programs.checking import check_gradients
    from bpviz.sources import load
    from bpviz.sources.prediction import predict
    from bpviz.sources.training import train
    from bpviz.studies import study
    from bpviz.studies.report import report
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'bpviz' has no attribute {name!r}")
        return getattr(import_module(_ON_DEMAND[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_ON_DEMAND]
