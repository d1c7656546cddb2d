"""The formulas of the one-page sheet, read from the same trees as every worked line."""

from bpviz.data.builtin import built_in
from bpviz.engine.plan import Experiment
from bpviz.explain.view import View
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Equation, Tutor


def formulas(view: View) -> dict[str, list[Equation]]:
    """By phase, for Kholis's own network: Iris, with sigmoids, min-max scaling and momentum."""
    example = Exercise(Experiment(built_in("iris")))
    method = example.method(view.notation)
    tutor = Tutor(method, example.key, view)
    phases: dict[str, list[Equation]] = {}
    for phase, line in method.lines():
        if line.unit in (None, 1) and line.source in (None, 1):  # one example of each kind
            phases.setdefault(phase, []).append(tutor.formula(line))
    return phases
