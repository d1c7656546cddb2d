"""One page of steps as markup with blanks. Every pattern of a run reuses it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bpviz.algebra.quantities import is_weight
from bpviz.algebra.tree import Quantity, operands
from bpviz.explain.boxes import Matrix, as_text, row, sign, words
from bpviz.explain.latex import latex, latex_number
from bpviz.explain.line_breaks import side_by_side
from bpviz.explain.mathml import anchor
from bpviz.explain.matrices import TurnedTo, is_matrix_step
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.sentences import citation, sentence
from bpviz.explain.steps import cells, step_name
from bpviz.explain.stopping import verdict
from bpviz.explain.typeset import Pieces, Setter, Working, work_out
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.player.diagram import Diagram
from bpviz.player.lines import as_latex, sides_html, spoken_result, worked_html
from bpviz.player.matrix_panel import MatrixPanel
from bpviz.player.outline import STRIDES
from bpviz.player.side_panel import aside
from bpviz.player.slots import Slots, plain
from bpviz.player.stage import Names, Stage


@dataclass(frozen=True)
class Script:
    key: str
    markup: dict[str, Any]  # for the browser
    slots: Slots


@lru_cache(maxsize=128)
def script(
    chapter: str, net: NetworkShape, view: View, names: Names, page: int, turned_to: TurnedTo = ()
) -> Script:
    stage = Stage(chapter, net, view, names, page, turned_to)
    diagram = Diagram(stage)
    markup = {
        "diagram": diagram.svg(),
        "steps": {
            step_name(stage.outline.steps[index].about): _step(stage, diagram, index)
            for index in stage.steps
        },
        "phases": [
            [phase, say(f"steps.phase.{phase}", view.lang), step_name(start)]
            for phase, start in stage.outline.phase_starts.items()
        ],
        "waits": net.rule.by_epoch and not net.ends_batch,  # for the epoch's end
    }
    identity = repr((chapter, net, view.as_dict(), names, page, turned_to))
    return Script(hashlib.sha256(identity.encode()).hexdigest()[:16], markup, stage.slots)


def _step(stage: Stage, diagram: Diagram, index: int) -> dict[str, Any]:
    net, view = stage.net, stage.view
    step, phase = stage.outline.steps[index]
    if not is_matrix_step(step, view):
        used, parts = _by_number(stage, index)
    else:
        used = _results(stage, step) if step == Quantity("x") else []
        parts = MatrixPanel(stage, step).parts() | {"focus": ""}
    return parts | {
        "phase": phase,
        "count": [index + 1, len(stage.outline.steps)],
        "sentence": plain(sentence(step, net, view, stage.names.of_step(step, net))),
        "source": citation(step, net, view),
        "latex": stage.slots.respell(parts["latex"], latex_number),
        "lit": diagram.lit(used),
        "labels": diagram.labels(index, used),
        "close_up": diagram.close_up(step, used),
        "moves": {
            stride: [q and step_name(q) for q in stage.outline.neighbours(index, stride)]
            for stride in STRIDES
        },
    }


def _by_number(stage: Stage, index: int) -> tuple[list[Quantity], dict[str, Any]]:
    """What a step of one number, or of one example, uses; and its own parts of the script."""
    step = stage.outline.steps[index].about
    results = _results(stage, step)
    used = [*results]
    for result in results:
        formula = stage.equations.define(result) if step != Quantity("x") else None
        used += operands(formula) if formula else []

    example = next((q for q in results if q.source != 0), results[0])
    if step == Quantity("x"):
        given = list(_given(stage))
        lines = "".join(f'<div class="line given">{sides_html([items])}</div>' for items in given)
        spoken = "; ".join(as_text(item) for items in given for item in items)
        to_copy = as_latex(stage, [[side_by_side(items)] for items in given])
    else:
        number = stage.slots.number
        working = work_out(example, stage.equations, stage.symbols, number, stage.window)
        lines = _worked_lines(stage, working, is_example=len(results) > 1)
        spoken = _spoken(stage, working, is_example=len(results) > 1)
        to_copy = _worked_latex(stage, working, results)
    return used, {
        "lines": lines,
        "spoken": spoken,
        "latex": to_copy,
        "aside": aside(stage, index, set(used)),
        "focus": anchor(example) if len(results) == 1 or is_weight(example) else "",
    }


def _results(stage: Stage, step: Quantity) -> list[Quantity]:
    """What the step works out, as far as it is on screen."""
    if step == Quantity("x"):
        return [stage.net.out(0, unit) for unit in stage.window.units[0]]
    return [stage.equations.result(cell) for cell in cells(step, stage.net) if cell in stage.window]


def _worked_lines(stage: Stage, working: Working, is_example: bool) -> str:
    note = f'<span class="note">{say("player.example", stage.view.lang)}</span>' * is_example
    general = f'<div class="line general">{sides_html(working.general)}</div>'
    return general * bool(working.general) + worked_html(working.worked, note)


def _spoken(stage: Stage, working: Working, is_example: bool) -> str:
    result = spoken_result(working.worked)
    if stage.chapter == "stop":
        outcome = stage.slots.add("verdict", lambda values: verdict(values, stage.view))
        return f"{result}. {outcome}"
    return f"{say('player.example', stage.view.lang)} " * is_example + result


def _worked_latex(stage: Stage, working: Working, results: list[Quantity]) -> str:
    """A matrix's step is its example, and then all of its results, if all are on screen."""
    text = as_latex(stage, working)
    whole = Quantity(results[0].name, results[0].layer)
    if len(results) == 1 or len(results) < len(cells(whole, stage.net)):
        return text
    numbers = Setter(stage.symbols, stage.slots.number)
    sources = dict.fromkeys(q.source for q in results)
    rows = tuple(tuple(numbers.box(q) for q in results if q.source == n) for n in sources)
    if stage.equations.derivation.in_matrices:  # [out, in], and the biases are no part of it
        rows = tuple(zip(*rows[0 in sources :], strict=True))
    return f"{text}\n\\[ {latex(stage.symbols(whole))} = {latex(Matrix(rows))} \\]"


def _given(stage: Stage) -> Iterator[Pieces]:
    """The pattern itself: x₁ = …, x₂ = …, and then t₁ = …"""
    net = stage.net
    symbols, numbers = Setter(stage.symbols), Setter(stage.symbols, stage.slots.number)
    for whole in [net.out(0, None), net.target(None)][: 1 if stage.chapter == "predict" else 2]:
        units = stage.window.units[whole.layer]
        given = [Quantity(whole.name, whole.layer, None, unit) for unit in units]
        more = [words("…")] * (len(units) < net.sizes[whole.layer])
        yield [*(row(symbols.box(q), sign("="), numbers.box(q)) for q in given), *more]
