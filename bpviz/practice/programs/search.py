"""Which layer of a program is wrong, and which mistakes give all of that layer's numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bpviz.algebra.tree import Quantity, operands
from bpviz.arrays import Floats
from bpviz.engine.settings import Settings
from bpviz.practice.programs.blurred import Blurred
from bpviz.practice.programs.bugs import Suspect, suspects
from bpviz.practice.programs.layouts import Layer, Program
from bpviz.practice.programs.lines import Lines, Working

VAGUE = 0.25  # a mistake whose numbers are only known to this share would fit by chance
CLEARLY = 2  # times the allowance: nearer than this to the right numbers, many mistakes fit


class Part(NamedTuple):
    """A layer's dW or db."""

    line: Quantity
    theirs: Blurred
    worked: Blurred

    @property
    def is_right(self) -> bool:
        """As in the update, a smaller array is spread over the larger one."""
        shapes = {self.theirs.shape, self.worked.shape}
        if len(shapes) > 1 and not any(
            shape[1:] in ((), (1,)) or shape[0] == 1 for shape in shapes
        ):
            return False
        try:
            return bool(self.worked.agrees(self.theirs).all())
        except ValueError:
            return False

    @property
    def has_its_shape(self) -> bool:
        return self.theirs.shape in (self.worked.shape, (1, 1))

    @property
    def is_telling(self) -> bool:
        """Whether it has digits enough that another calculation would not agree by chance."""
        allowed = self.worked.allowance(self.theirs).sum()
        return bool(allowed < VAGUE * np.abs(self.theirs.value).sum())


class Fit(NamedTuple):
    suspect: Suspect
    alpha: float  # that `updated_weight` took
    explains_all: bool  # the layers below too


@dataclass(frozen=True)
class Search:
    program: Program
    lines: Lines
    alpha: float | None
    factor: float = 1  # that the program's gradients were divided by
    right: Working = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "right", Working(self.program, self.lines))

    def parts(self, layer: int, working: Working | None = None) -> list[Part]:
        pairs = zip(self.lines.gradients(layer), self.program.results[layer - 1], strict=True)
        return [Part(q, theirs, (working or self.right)(q)) for q, theirs in pairs if theirs]

    @cached_property
    def all_parts(self) -> list[Part]:
        return [part for n in range(1, self.lines.depth + 1) for part in self.parts(n)]

    @cached_property
    def wrong_layers(self) -> list[int]:
        wrong = (p.line.layer for p in self.all_parts if not (p.has_its_shape and p.is_right))
        return sorted(set(wrong))

    @property
    def layer(self) -> int:
        """The wrong layer nearest to the output; 0 if there is none."""
        return max(self.wrong_layers, default=0)

    @property
    def right_layers(self) -> int:
        """How many there are between the wrong one and the output."""
        return self.lines.depth - self.layer

    def without_factor(self, factor: float) -> "Search":
        """The same program, had it not multiplied every gradient by this."""
        pairs = self.program.results
        results = [Layer(dW.times(1 / factor), db and db.times(1 / factor)) for dW, db in pairs]
        alpha = self.alpha and self.alpha * abs(factor)
        return Search(replace(self.program, results=results), self.lines, alpha, factor)

    @cached_property
    def fits(self) -> list[Fit]:
        """One for each name. Those that also explain the other layers come first."""
        best: dict[str, Fit] = {}
        if not self.layer or not self._is_clearly_wrong():
            return []
        reached = set().union(*(self.lines.reads[q] for q in self.lines.gradients(self.layer)))
        for suspect in suspects(self.lines):
            known = best.get(suspect.name)
            if (known and known.explains_all) or reached.isdisjoint(suspect.changes):
                continue
            fit = self._try(suspect)
            if fit and (fit.explains_all or not (known or suspect.name == "half")):
                best[suspect.name] = fit
        return sorted(best.values(), key=lambda fit: not fit.explains_all)

    def _is_clearly_wrong(self) -> bool:
        return not all(
            p.has_its_shape and p._replace(theirs=_loosened(p.theirs, p.worked)).is_right
            for p in self.parts(self.layer)
        )

    def _try(self, suspect: Suspect) -> Fit | None:
        try:
            for alpha in self._rates(suspect):
                working = self.right.but(suspect.changes, alpha)
                if self._explains(working):
                    below = range(1, self.layer)
                    return Fit(suspect, alpha, all(self._gives(working, n) for n in below))
        except ValueError:  # with these shapes, such a program would have crashed
            pass
        return None

    def _gives(self, working: Working, layer: int) -> bool:
        try:
            return all(part.is_right for part in self.parts(layer, working))
        except ValueError:
            return False

    def _explains(self, working: Working) -> bool:
        """It gives the wrong layer's numbers, and leaves the right layers right."""
        gives = all(self._gives(working, n) for n in range(self.layer, self.lines.depth + 1))
        return gives and any(part.is_telling for part in self.parts(self.layer, working))

    def _rates(self, suspect: Suspect) -> Iterator[float]:
        """The α to try. If it was not given, the one that fits best: the layer is linear in it."""
        names = {q.name for formula in suspect.changes.values() for q in operands(formula)}
        if self.alpha or names.isdisjoint(("V_new", "W_new")):
            yield self.alpha or 0.0
            return
        parts, at_one = self.parts(self.layer), self.right.but(suspect.changes, 1.0)
        theirs, right = (
            joined([p.theirs.value for p in parts]),
            joined([p.worked.value for p in parts]),
        )
        if are_times(parts, best_factor(theirs, right)):  # some α may give any factor
            return
        off = theirs - right
        per_alpha = joined([at_one(part.line).value - part.worked.value for part in parts])
        sureness = 1 / (joined([p.worked.allowance(p.theirs) for p in parts]))
        sureness /= np.abs(sureness * per_alpha).max()
        alpha = best_factor(sureness * off, sureness * per_alpha)
        if 0 < alpha <= Settings.alpha.high:
            yield alpha


def joined(arrays: list[Floats]) -> Floats:
    return np.concatenate([array.ravel() for array in arrays])


def best_factor(numbers: Floats, unit: Floats) -> float:
    """By least squares, the c in numbers = c × unit."""
    return float(np.vdot(numbers, unit) / np.vdot(unit, unit))


def are_times(parts: list[Part], factor: float) -> bool:
    return all(part._replace(worked=part.worked.times(factor)).is_right for part in parts)


def _loosened(theirs: Blurred, worked: Blurred) -> Blurred:
    return Blurred(theirs.value, theirs.blur + (CLEARLY - 1) * worked.allowance(theirs))
