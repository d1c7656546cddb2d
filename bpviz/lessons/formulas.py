"""The formulas of the one-page sheet, read from the same trees as every worked line."""

from dataclasses import replace

from bpviz.data.builtin import built_in
from bpviz.engine.plan import Experiment
from bpviz.explain.matrices import MatrixStep
from bpviz.explain.matrix_typeset import general_line
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.steps import shown_steps
from bpviz.explain.symbols import Symbols
from bpviz.explain.view import View
from bpviz.practice.exercises import Exercise
from bpviz.practice.feedback import Equation, Tutor, equation_text


def formulas(view: View) -> dict[str, list[Equation]]:
    """By phase, for Kholis's own network: Iris, with sigmoids, min-max scaling and momentum."""
    example = Exercise(Experiment(built_in("iris")))
    method = example.method(view.notation)
    tutor = Tutor(method, example.key, view)
    phases: dict[str, list[Equation]] = {}
    for phase, line in method.lines():
        if line.unit in (None, 1) and line.source in (None, 1):  # one example of each kind
            phases.setdefault(phase, []).append(tutor.formula(line))
    if method.equations.derivation.in_matrices:
        phases |= _in_matrices(method.net, view)
    return phases


def _in_matrices(net: NetworkShape, view: View) -> dict[str, list[Equation]]:
    """Each general line once, since one line serves every layer."""
    net = replace(net, batched=NOTATIONS[view.notation].derivation.by_batch)
    phases: dict[str, list[Equation]] = {}
    for step, phase in shown_steps("pattern", net, view):
        if step.name == "x":
            continue
        line, lines = (
            general_line(MatrixStep(step, net, view), Symbols(net, view)),
            phases.setdefault(phase, []),
        )
        if equation_text(line) not in map(equation_text, lines):
            lines.append(line)
    return phases
