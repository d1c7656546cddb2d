"""The workbook's Steps sheet. Each block has its formula on the left, as the player shows it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from xlsxwriter.utility import xl_rowcol_to_cell

from bpviz.algebra.quantities import declared, is_exact, is_small, is_weight, kind, tone
from bpviz.algebra.tree import Constant, Expr, Quantity, Sum, evaluate, operands, walk
from bpviz.engine.epoch_rule import ERROR_BEFORE, ERROR_TRIED
from bpviz.explain.between_patterns import carried, entering
from bpviz.explain.boxes import as_text, row
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import NOTATIONS, laid_out
from bpviz.explain.symbols import Symbols
from bpviz.explain.typeset import Setter, general_formula
from bpviz.explain.values import TraceValues, stands_as_typed
from bpviz.export.data_sheet import DataSheet
from bpviz.export.descriptions import pattern_title, setting_name
from bpviz.export.drawing import BACKWARD, FORWARD, INK, PANEL
from bpviz.export.excel_formulas import capped, formula
from bpviz.export.selection import Selection
from bpviz.export.step_blocks import step_groups
from bpviz.export.styled_sheet import StyledSheet
from bpviz.export.tried_step import MOST_SUMMED, Cells, Pattern, by_case, write_errors
from bpviz.locales import say
from bpviz.progress import counted

Grid = list[list[Quantity]]  # a matrix, or one row of units

FIRST_COLUMN = 2  # the formula and the row's name come before the numbers
FAR_OUT = 100  # a sum larger than this may soon overflow EXP
MOST_PAGE_BREAKS = 1000
_PHASE_COLOURS = {"forward": FORWARD, "error": INK, "backward": BACKWARD, "update": BACKWARD}
_PHASE_COLOURS |= {"jacobian": BACKWARD}
# A cell's name, where it is not the quantity's. "l2" would be taken for a cell's address.
_NAMES = {"l2": "weight_decay", "low": "scale_low", "high": "scale_high"}


class StepsSheet:
    net: NetworkShape  # of the pattern that is being written, like `values` and `cells`
    values: TraceValues
    _far_out: bool

    def __init__(self, sheet: StyledSheet, data: DataSheet, selection: Selection) -> None:
        self.sheet, self.data, self.selection, self.view = sheet, data, selection, sheet.view
        self._derivation = NOTATIONS[self.view.notation].derivation
        self.columns = FIRST_COLUMN + max(4, max(data.net.sizes) + self._derivation.in_matrices)
        self.fixed: Cells = dict(data.figures)
        self.cells: Cells = {}
        self._rates: dict[str, str] = {}  # the cells of the last epoch's end, by name
        self._epoch: list[Pattern] = []  # its patterns so far
        self._tests: dict[str, str] = {}  # the conditions that decide the update's case
        symbols = Symbols(data.net, self.view)
        self._symbol = cache(lambda q: as_text(symbols(q)))
        self._setter = Setter(symbols)
        self._general = cache(self._general_text)
        self._grids = cache(lambda net: list(self._phases(net)))

    def write(self, patterns: Sequence[tuple[TraceValues, bool]]) -> None:
        self._settings()
        starts = []
        for values, follows in counted(patterns, "pattern"):
            starts.append(self.sheet.row)
            self._pattern(values, follows)
        self.sheet.cells.set_h_pagebreaks(starts[1:MOST_PAGE_BREAKS])

    def _settings(self) -> None:
        sheet, net, view, lang = self.sheet, self.data.net, self.view, self.view.lang
        sheet.cells.set_column(0, 0, 46)
        sheet.cells.set_column(1, 1, 15)
        sheet.cells.set_column(FIRST_COLUMN, self.columns - 1, max(14, view.decimals + 8))
        title = [say("export.doc.title", lang), self.selection.describe(lang)]
        title += [say("export.calculator.label", lang)] * view.by_calculator
        sheet.banner(" · ".join(title), self.columns, 26, bold=True, font_size=13)
        labels = {n: setting_name(n, view) for n in (*net.rule.fields, *["l2"] * net.has_l2)}
        if net.input_scaling.stretched:
            labels |= {end: say(f"export.sheet.{end}", lang) for end in ("low", "high")}
        for name, label in labels.items():
            q = Quantity(name)
            self.fixed[q] = _NAMES.get(name, name)
            sheet.text(sheet.row, 0, label, bold=True, align="right", indent=1)
            sheet.typed(sheet.row, 1, self.data.values(q))
            cell = xl_rowcol_to_cell(sheet.row, 1, True, True)
            sheet.workbook.define_name(self.fixed[q], f"={sheet.cells.name}!{cell}")
            sheet.row += 1
        sheet.cells.freeze_panes(3, 0)
        sheet.banner(say("export.sheet.hint", lang), self.columns, 34, italic=True)

    def _pattern(self, values: TraceValues, follows: bool) -> None:
        sheet, trace, lang = self.sheet, values.trace, self.view.lang
        before = (self.net, self.cells) if follows else None
        is_gap = bool(self.cells) and not follows
        self.values, self.cells = values, {}
        if not follows:
            self._rates, self._tests = {}, {}
        if trace.pattern == 1 or not follows:
            self._epoch = []
        self._epoch.append((values, self.cells))
        self._far_out = any(abs(layer.net_in).max() > FAR_OUT for layer in trace.layers)
        # The momentum term is always there, so that a μ typed later takes effect.
        self.net = replace(values.net, state=values.net.rule.carries)
        if self._far_out and self.net.output_activation == "softmax":
            self.net = replace(self.net, saturated=True)

        title = pattern_title(values, self.view)
        sheet.banner(title, self.columns, 24, bold=True, font_color="white", bg_color=INK)
        self._phase(say(f"export.sheet.{'gap' if is_gap else 'start'}", lang), INK)
        for whole in entering(self.net, self.view.notation):
            write = partial(self._carry, *before) if before else self._type
            self._block(self.net.entries(whole), "", write)
        for phase, grids in self._grids(self.net):
            self._phase(say(f"steps.phase.{phase}", lang), _PHASE_COLOURS[phase])
            for grid in grids:
                self._shared_parts(grid[0][0])
                examples = tuple(numbers[0] for numbers in (grid[-1], grid[0]))
                if phase == "update" and self.net.rule.by_epoch:
                    self._at_epoch_end(grid, examples)
                else:
                    self._block(grid, self._general(self.net, examples), self._work_out)
        sheet.row += 1

    def _at_epoch_end(self, grid: Grid, examples: tuple[Quantity, ...]) -> None:
        """What takes LAPACK, or patterns that the sheet lacks, is typed, and says so."""
        lang, first = self.view.lang, grid[0][0]
        expr = equations(self.net, self.view.notation).define(first)
        if expr is None:
            self._block(grid, say("export.sheet.solved", lang), self._type)
            return
        is_judged_here = first.name == "ratio" and self._can_judge()
        if is_judged_here:
            self.cells |= write_errors(self.sheet, self._epoch, FIRST_COLUMN)
        for q in operands(expr):
            if declared(q).digits == "measured" and q not in self.cells:
                if cell := self._rates.get(declared(q).carried_from):
                    self.cells[q] = cell
                else:
                    self._block([[q]], say("export.sheet.measured", lang), self._type)
        self._block(grid, self._general(self.net, examples), self._work_out)
        self._rates[first.name] = self.cells[first]
        if is_judged_here:
            fell = f"{self.cells[ERROR_TRIED]}<{self.cells[ERROR_BEFORE]}"
            self._tests = {"rejected": f"{self.cells[first]}>max_perf_inc", "fell": fell}
        elif first.name == "rate_new":  # after a rejection, the next step drops its momentum
            rejected = self._tests.get("rejected")
            self._tests = {"restarted": rejected} if rejected else {}

    def _can_judge(self) -> bool:
        """Calculator mode never rounds the errors, so it takes them from the training."""
        whole = len(self._epoch) == self.values.run.patterns_per_epoch <= MOST_SUMMED
        given = self.net.rule.uses_jacobian or self.view.by_calculator
        return whole and not given and math.isfinite(self.values(ERROR_TRIED))

    def _phases(self, net: NetworkShape) -> Iterator[tuple[str, list[Grid]]]:
        worked = equations(net, self.view.notation)
        groups = step_groups("pattern", net, self.view)
        for phase, of_phase in groupby(groups, lambda group: group[0].phase):
            grids: list[Grid] = []
            for group in of_phase:
                results = [worked.result(step.about) for step in group]
                if results == [Quantity("x")]:
                    grids += _given(net)
                else:
                    grids.append(net.entries(results[0]) if is_weight(results[0]) else [results])
            yield phase, grids

    def _general_text(self, net: NetworkShape, examples: tuple[Quantity, ...]) -> str:
        worked = equations(net, self.view.notation)
        formulas = (general_formula(q, worked, self._setter.symbols) for q in examples)
        lines = (" = ".join(as_text(row(*side)) for side in sides) for sides in formulas)
        return "\n".join(dict.fromkeys(lines))

    def _phase(self, name: str, colour: str) -> None:
        look = {"bold": True, "font_color": colour, "bottom": 2, "bottom_color": colour}
        self.sheet.banner(name, self.columns, 18, bg_color=PANEL, **look)

    def _block(self, grid: Grid, general: str, write: Callable[[Quantity, int, int], None]) -> None:
        sheet, top, first = self.sheet, self.sheet.row, grid[0][0]
        table: list[list[Quantity | str]] = [["", *map(self._symbol, grid[0])], ["", *grid[0]]]
        colour, is_matrix = tone(first), is_weight(first)
        if is_matrix:
            table = laid_out(self._weight_table(grid), self.view.notation)
        head, *lines = table
        if general:
            sheet.cells.merge_range(top, 0, top + len(lines), 0, "", sheet.style())
            sheet.text(top, 0, general, text_wrap=True, indent=1)
        if is_matrix:
            sheet.text(top, 1, str(head[0]), bold=True, align="right")
        for column, name in enumerate(head[1:], FIRST_COLUMN):
            sheet.header(top, column, str(name), "plain" if is_matrix else colour)
        for line, (name, *numbers) in enumerate(lines, top + 1):
            if name:
                sheet.header(line, 1, str(name))
            for column, q in enumerate(numbers, FIRST_COLUMN):
                assert isinstance(q, Quantity)
                write(q, line, column)
                self.cells[q] = xl_rowcol_to_cell(line, column)
        sheet.cells.set_row(top, 18)
        sheet.row = top + len(table)

    def _weight_table(self, grid: Grid) -> list[list[Quantity | str]]:
        """With the names of the units and of the sources around it."""
        net, first, bias = self.net, grid[0][0], say("player.bias", self.view.lang)
        units = (self._symbol(net.out(q.layer, q.unit)) for q in grid[0])
        table: list[list[Quantity | str]] = [
            [self._symbol(Quantity(first.name, first.layer)), *units]
        ]
        for numbers in grid:
            source = numbers[0].source
            table.append(
                [self._symbol(net.out(first.layer - 1, source)) if source else bias, *numbers]
            )
        return table

    def _type(self, q: Quantity, line: int, column: int) -> None:
        in_full = is_exact(q) or stands_as_typed(q, self.values(q), self.view)
        in_full |= self._derivation.keeps_in_full(kind(q))
        self.sheet.typed(line, column, self.values(q), not in_full, is_small(q))

    def _carry(self, net: NetworkShape, cells: Cells, q: Quantity, line: int, column: int) -> None:
        expr = carried(q, net, self.view.notation)
        text = formula(expr, cells.get)
        self._put(q, line, column, text, rounds=not isinstance(expr, Quantity | Constant))

    def _work_out(self, q: Quantity, line: int, column: int) -> None:
        expr = equations(self.net, self.view.notation).define(q)
        if q.source == 0 and kind(q) == "W_new" and self.net.bias == "frozen":
            expr = self.net.weight(q.layer, 0, q.unit)
        text = self._formula(expr) if expr else self.data.cell(self.values.trace.row, q)
        if self._tests and kind(q) in self.net.rule.lines:
            text = by_case(self._tests, set(self.net.case), partial(self._in_case, q))
        self._put(q, line, column, text, rounds=not is_exact(q) and not isinstance(expr, Constant))

    def _in_case(self, q: Quantity, case: set[str]) -> str:
        net = replace(self.net, case=tuple(sorted(case)))
        return self._formula(equations(net, self.view.notation).define(q) or q)

    def _put(self, q: Quantity, line: int, column: int, text: str, rounds: bool) -> None:
        as_typed = stands_as_typed(q, self.values(q), self.view)
        if rounds and not (as_typed or self._derivation.keeps_in_full(kind(q))):
            text = self.sheet.significant(text) if is_small(q) else self.sheet.rounding(text)
        in_full = as_typed or declared(q).digits == "measured"
        self.sheet.worked(line, column, text, self.values(q), tone(q), in_full, is_small(q))

    def _shared_parts(self, q: Quantity) -> None:
        """Softmax's largest sum and its denominator get a cell each, for all outputs to use."""
        net, sheet = self.net, self.sheet
        if q.name != "y" or net.output_activation != "softmax":
            return
        nodes = walk(equations(net, self.view.notation).define(q) or q)
        denominator = next(node for node in nodes if isinstance(node, Sum))
        sums = (self.cells[net.net_in(net.last, unit)] for unit in (1, net.sizes[-1]))
        parts: Cells = (
            {Quantity("peak", net.last): f"MAX({':'.join(sums)})"} if net.saturated else {}
        )
        for part in (*parts, denominator):
            text = parts.get(part) or self._formula(part)
            sheet.text(sheet.row, 0, as_text(self._setter.box(part)), indent=1)
            sheet.worked(sheet.row, FIRST_COLUMN, text, evaluate(part, self.values), "forward")
            self.cells[part] = xl_rowcol_to_cell(sheet.row, FIRST_COLUMN)
            sheet.row += 1

    def _formula(self, expr: Expr) -> str:
        may_overflow = self._far_out and not any(isinstance(node, Sum) for node in walk(expr))
        return formula(capped(expr) if may_overflow else expr, self._address)

    def _address(self, expr: Expr) -> str | None:
        if isinstance(expr, Quantity):
            if declared(expr).digits == "count":
                return f"{self.values(expr):.0f}"
            if expr.name == "raw" and expr not in self.cells:
                return self.data.cell(self.values.trace.row, expr)
        return self.cells.get(expr) or self.fixed.get(expr)


def _given(net: NetworkShape) -> Iterator[Grid]:
    """The inputs and then the targets, each after its unscaled numbers if it has any."""
    for name, layer in (("x", 0), ("t", net.last)):
        for form in (*net.before_scaling(layer), name):
            yield [[Quantity(form, layer, None, unit) for unit in net.units(layer)]]
