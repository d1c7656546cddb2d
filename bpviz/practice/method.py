"""The right method: the lines of one pattern's calculation, in order, each with its formula."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

from bpviz.algebra.quantities import KINDS, declared, is_weight, kind
from bpviz.algebra.tree import Expr, Quantity, operands, rewrite
from bpviz.engine.update_rule import RULES
from bpviz.explain.equations import equations
from bpviz.explain.network_shape import NetworkShape
from bpviz.explain.notations import CHAIN_RULE, NOTATIONS
from bpviz.explain.steps import cells, chapter_steps
from bpviz.explain.view import View
from bpviz.practice.marks import Answer

# The names of the quantities that a student may hand in, in the order of the calculation
ANSWERABLE = [name for name, kind in KINDS.items() if kind.phase and name in kind.names]
_PHASES = {"given": 0, "forward": 1, "error": 2, "backward": 3, "update": 3}
_LAST = {"dW": 1, "W_new": 2}  # in a layer; an update rule's own lines lead up to these


class Method:
    def __init__(self, net: NetworkShape, notation: str) -> None:
        self.net, self.notation, self.equations = net, notation, equations(net, notation)
        self.formula, self.operands = cache(self._formula), cache(self._operands)
        self.has = lru_cache(maxsize=4096)(self._has)

    def lines(self) -> Iterator[tuple[str, Quantity]]:
        """What an exercise asks for, with its phase: the same steps as the player shows."""
        view = View(notation=self.notation)
        for chapter in ("scaling", "pattern") if self.net.before_scaling(0) else ("pattern",):
            for step, phase in chapter_steps(chapter, self.net, view):
                if step.name not in ("x", "y_real", "change"):
                    lines = map(self.equations.result, cells(step, self.net))
                    yield from ((phase, q) for q in lines if self.formula(q))

    def other_formula(self, q: Quantity) -> Expr | None:
        """Where the key avoids an overflow, a student may still use the textbook's formula."""
        if not self.net.saturated or q.name not in ("y", "E"):
            return None
        return equations(replace(self.net, saturated=False), self.notation).define(q)

    def _operands(self, q: Quantity) -> list[Quantity]:
        return operands(formula) if (formula := self.formula(q)) else []

    def _formula(self, q: Quantity) -> Expr | None:
        """None for what is given."""
        if q.name == "x" and not self.net.before_scaling(0):
            return None
        formula = self.equations.define(q)
        if formula and self.net.as_changes:  # a change is no line of its own, but part of x and t
            define = self.equations.define
            formula = rewrite(formula, lambda n: (_is_change(n) and define(n)) or n)
        if formula and kind(q) == "W_grad":  # by hand, its first two factors are a line already
            product = self.net.as_kind(q, "dE_dnet")
            factors = self.equations.define(product)
            return rewrite(formula, lambda node: product if node == factors else node)
        return formula

    def _has(self, q: Quantity) -> bool:
        """Whether this calculation has such a number."""
        net, is_output = self.net, q.layer == self.net.last
        if q.name not in ANSWERABLE or not 0 <= q.layer <= net.last:
            return False
        if (q.layer == 0) != (q.name == "x") or q.name != declared(q).names[is_output]:
            return False
        if kind(q) in _of_other_rules(net.optimizer):
            return False
        if kind(q) in ("dy_dnet", "W_J", "Je") and not net.rule.uses_jacobian:
            return False
        if declared(q).shape == "single" and declared(q).phase == "update" and not net.ends_batch:
            return False
        cancelled = ("slope", "dE_dout") if net.loss == "cross_entropy" else ()
        if is_output and q.name in ("delta_in", *cancelled):
            return False
        units = [None] if declared(q).shape == "single" else net.units(q.layer)
        sources = [0, *net.units(q.layer - 1)] if is_weight(q) else [None]
        return q.unit in units and q.source in sources


def _is_change(node: Expr) -> bool:
    return isinstance(node, Quantity) and node.name == "change"


@cache
def _of_other_rules(optimizer: str) -> set[str]:
    """Kinds of line that this rule has no number for. Every trace has Δ and the previous Δ."""
    own = RULES[optimizer]
    others = {name for rule in RULES.values() for name in (*rule.lines, *rule.carries)}
    return others - {*own.lines, *own.carries, "dW", "dW_prev"}


@lru_cache(maxsize=16)
def method_for(net: NetworkShape, notation: str) -> Method:
    return Method(net, notation)


def notation_of(answers: Iterable[Answer], default: str = "kholis") -> str:
    """`default`, unless the answers have lines that only another derivation has: δ, or ∂E/∂w."""
    kinds = {kind(answer.line) for answer in answers}
    if "W_grad_mean" in kinds:  # only Ng's has that line
        return next(name for name, each in NOTATIONS.items() if each.derivation.by_batch)
    by_gradient = not kinds.isdisjoint(CHAIN_RULE.results.values())
    if not by_gradient and kinds.isdisjoint(CHAIN_RULE.results):
        return default
    fitting = (
        n for n in (default, *NOTATIONS) if NOTATIONS[n].derivation.by_gradient == by_gradient
    )
    return next(fitting)


@lru_cache(maxsize=4096)
def turn(q: Quantity) -> tuple[int, int, int, int]:
    """Sorts lines so that each follows all that it may use, even by mistake (the updated W)."""
    phase = declared(q).phase if q.name in ANSWERABLE else "given"
    if phase in ("given", "error"):
        return _PHASES[phase], 0, 0, 0
    if declared(q).shape == "single":  # at an epoch's end, after every layer's sums
        return _PHASES[phase] + 1, 0, 0, ANSWERABLE.index(q.name)
    layer = q.layer if phase == "forward" else -q.layer
    return _PHASES[phase], layer, _LAST.get(kind(q), 0), ANSWERABLE.index(q.name)
