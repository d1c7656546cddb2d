"""What stands beside the diagram: the matrix in use, a table of units, or the activation curve."""

from collections.abc import Collection
from functools import partial

from bpviz.algebra.quantities import declared, is_weight, kind, tone
from bpviz.algebra.tree import Quantity
from bpviz.explain.boxes import Box, as_text
from bpviz.explain.epoch_end import TABLES, panel, step_tests, step_verdict
from bpviz.explain.mathml import anchor, mathml
from bpviz.explain.notations import laid_out
from bpviz.explain.steps import step_name
from bpviz.explain.stopping import StoppingTest, stopping_tests, verdict
from bpviz.explain.values import RunValues, TraceValues
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.player.activation_curve import curve
from bpviz.player.slots import plain, shortened
from bpviz.player.stage import Stage


def aside(stage: Stage, index: int, used: Collection[Quantity]) -> str:
    step, net = stage.outline.steps[index].about, stage.net
    layer, tables = step.layer, _Tables(stage, index, used)
    target, out = net.target(None), net.out(layer, None)
    whole = stage.equations.result(Quantity(step.name, layer))
    match kind(step):
        case "x":
            inputs = tables.units([*map(Quantity, net.before_scaling(0)), out])
            return inputs if stage.chapter == "predict" else inputs + tables.units([target])
        case "change":
            return tables.units([Quantity("raw", layer), whole])
        case "scale" | "y_real":
            given = "y" if step.name == "y_real" else "change" if net.as_changes else "raw"
            columns = [Quantity(name, layer) for name in (given, *net.scaling(layer).figures)]
            return tables.units([*columns, whole])
        case "beta":
            return ""
        case "norm":
            return tables.matrix(net.weight(layer, None, None, "W_drawn"))
        case "net_in":
            return tables.matrix(net.weight(layer, None, None), by_row=net.out(layer - 1, None))
        case "delta_in" if layer < net.last:
            deltas = stage.equations.result(Quantity("delta", layer + 1))
            return tables.matrix(net.weight(layer + 1, None, None), by_column=deltas)
        case "out" if net.activation(layer) == "softmax":
            return tables.units([net.net_in(layer, None), out])
        case "E" | "delta_in":
            return tables.units([target, out])
        case "delta" if layer == net.last and net.loss == "cross_entropy":
            return tables.units([target, out, whole])
        case "out" | "delta" | "slope" if isinstance(step.unit, int):
            return curve(stage, layer, step.unit, tangent=kind(step) != "out")
        case "dy_dnet":
            return tables.units([whole])
        case "error":
            return stage.slots.add("stopping test", partial(_stopping_test, stage.view))
        case name if name in TABLES:
            return stage.slots.add(TABLES[name], partial(_epoch_end, TABLES[name], stage.view))
    return tables.matrix(whole)


class _Tables:
    def __init__(self, stage: Stage, index: int, used: Collection[Quantity]) -> None:
        self.stage, self.index, self.used = stage, index, used
        self.step = stage.outline.steps[index].about

    def units(self, columns: list[Quantity]) -> str:
        """One row a unit. `columns` have no unit of their own."""
        stage, layer = self.stage, columns[0].layer
        head = "".join(map(self._header, columns))
        rows = []
        for unit in stage.window.units[layer]:
            name = plain(shortened(stage.names.of_unit(layer, unit, stage.net), 18))
            numbers = (self._cell(Quantity(column.name, layer, None, unit)) for column in columns)
            rows.append(f'<tr><th class="name">{name}</th>{"".join(numbers)}</tr>')
        return f"<table><tr><td></td>{head}</tr>{''.join(rows)}</table>"

    def matrix(
        self, whole: Quantity, by_row: Quantity | None = None, by_column: Quantity | None = None
    ) -> str:
        """A weight matrix, with the numbers that multiply its rows or its columns alongside."""
        net, layer = self.stage.net, whole.layer
        units = self.stage.window.units[layer]
        with_bias = net.bias != "none" and declared(whole).biases != "none"
        head = [self._header(net.out(layer, unit)) for unit in units]
        corner = self._header(whole, f' class="corner" colspan="{2 if by_row else 1}"')
        bias = f"<th>{say('player.bias', self.stage.view.lang)}</th>"
        rows = [[corner, *head]]
        for source in [*[0] * with_bias, *self.stage.window.units[layer - 1]]:
            signal = net.out(layer - 1, source)
            name = self._header(signal) if source else bias
            beside = [self._cell(signal, "side") if source else _ONE] if by_row else []
            cells = (self._cell(Quantity(whole.name, layer, source, unit)) for unit in units)
            rows.append([name, *beside, *cells])
        if by_column:
            cells = (
                self._cell(Quantity(by_column.name, layer, None, unit), "foot") for unit in units
            )
            rows.append([self._header(by_column), *cells])
        lines = map("".join, laid_out(rows, self.stage.view.notation))
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def _header(self, q: Quantity, attributes: str = "") -> str:
        """With an aria-label, since a screen reader gets no name from MathML."""
        symbol = self.stage.symbols(q)
        return f'<th{attributes} aria-label="{plain(as_text(symbol))}">{mathml(symbol)}</th>'

    def _cell(self, q: Quantity, place: str = "") -> str:
        stage = self.stage
        own_step = Quantity(self.step.name, q.layer, q.source, q.unit)
        made_here = stage.equations.result(own_step) == q
        if made_here and stage.outline.index.get(own_step, -1) > self.index:
            return "<td>·</td>"
        look = f"{tone(q)} {place} {'lit' if q in self.used else ''}"
        is_trained = is_weight(q) and not stage.net.is_fixed(q)
        has_own_step = made_here and is_trained and stage.chapter == "pattern"
        link = f' data-weight="{step_name(own_step)}"' if has_own_step else ""
        return f'<td class="{look}" data-at="{anchor(q)}"{link}>{stage.slots.number(q)}</td>'


_ONE = '<td class="forward side lit">1</td>'


def _stopping_test(view: View, values: RunValues) -> str:
    return _tests(stopping_tests(values, view), verdict(values, view), view.lang)


def _epoch_end(table: str, view: View, values: RunValues) -> str:
    assert isinstance(values, TraceValues)
    if table == "test":
        return _tests(step_tests(values, view), step_verdict(values, view), view.lang)

    def cell(content: str | Box, is_header: bool) -> str:
        if isinstance(content, str):
            return f'<th class="name">{content}</th>'
        if is_header:
            return f'<th aria-label="{plain(as_text(content))}">{mathml(content)}</th>'
        return f"<td>{as_text(content)}</td>"

    caption, rows = panel(table, values, view)
    lines = (
        "".join(cell(content, 0 in (r, c)) for c, content in enumerate(cells))
        for r, cells in enumerate(rows)
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table>{body}</table><p class="caption">{caption}</p>'


def _tests(tests: list[StoppingTest], outcome: str, lang: str) -> str:
    answers = {True: say("player.yes", lang), False: say("player.no", lang)}
    rows = "".join(
        f'<tr><th class="name">{test.question}</th><td class="{"lit" * test.holds}">'
        f"{plain(test.numbers)}</td><th>{answers[test.holds]}</th></tr>"
        for test in tests
    )
    return f'<table class="tests">{rows}</table><p class="verdict">{outcome}</p>'
