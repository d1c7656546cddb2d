"""`bpviz.check_gradients`"""

from functools import lru_cache

import numpy as np

from bpviz.engine.settings import Settings
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.practice.programs.describing import go_together, is_transposed, other_loss
from bpviz.practice.programs.given import as_array, as_layers
from bpviz.practice.programs.layouts import Arrays
from bpviz.practice.programs.lines import Lines
from bpviz.practice.programs.report import GradientCheck
from bpviz.practice.programs.search import Search

_lines = lru_cache(maxsize=32)(Lines)


def check_gradients(
    X: object,
    Y: object,
    weights: object,
    gradients: object = None,
    *,
    hidden: str = "sigmoid",
    output: str = "sigmoid",
    loss: str | None = None,
    new_weights: object = None,
    alpha: float | str | None = None,
    lang: str = "en",
) -> GradientCheck:
    """Check a program's gradients: which layer is wrong, on which line, and why.

    The layout is worked out from the shapes. Numbers may have 32 or 64 bits, or be as printed.

    Parameters
    ----------
    X : array
        The patterns, as rows or as columns, or one pattern.
    Y : array
        Their targets, or their class numbers from 0 or from 1.
    weights : list or dict
        A list of (W, b), one pair a layer; a dictionary with W1, b1, …; or bare matrices, with the
        bias folded in or absent.
    gradients : list or dict
        Likewise, with dW1, db1, …: those of the loss averaged over the patterns.
    hidden : {"sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear"}, default "sigmoid"
    output : the same, or "softmax"
    loss : {"squared", "mse", "mae", "cross_entropy"}
        By default "squared", which is ½ Σ(t − y)², or "cross_entropy" with softmax.
    new_weights : list or dict, optional
        The weights after one plain step of size `alpha`, in place of `gradients`.
    alpha : float, optional
        The learning rate.
    lang : {"en", "id"}, default "en"
        The language in which the result prints.

    Returns
    -------
    GradientCheck
        It has `ok`, `layer` and `mistakes`, and prints the wrong line above the right one.

    Examples
    --------
    >>> weights = [[[0.5], [-1.0]], [[2.0]]]
    >>> gradients = [[[-8.0], [-16.0]], [[6.0]]]
    >>> linear = {"hidden": "linear", "output": "linear"}
    >>> bpviz.check_gradients([1, 2], [1], weights, gradients, **linear).ok
    True
    >>> found = bpviz.check_gradients([1, 2], [-7], weights, gradients, **linear)
    >>> found.layer, found.mistakes
    (2, ('sign_reversed',))
    """
    loss = loss or ("cross_entropy" if output == "softmax" else "squared")
    settings = Settings(hidden_activation=hidden, output_activation=output, loss=loss)
    names = settings.hidden_activation, settings.output_activation, settings.loss
    if not go_together(*names[1:]):
        raise InputError("code.bad.loss", output=names[1], loss=names[2])
    rate = None if alpha is None else Settings(alpha=alpha).alpha
    if (gradients is None) == (new_weights is None) or (gradients is None and rate is None):
        raise InputError("code.bad.results")
    results = ("gradients", gradients) if new_weights is None else ("new_weights", new_weights)
    arrays = Arrays(
        as_array("X", X),
        as_array("Y", Y),
        as_layers("weights", weights),
        as_layers(*results),
        step=None if new_weights is None else rate,
        low=settings.class_levels[0],
    )
    with np.errstate(all="ignore"):
        searches = [Search(p, _lines(len(p.layers), *names), rate) for p in arrays.programs()]
        best = _likeliest(searches)
    if best is None:
        raise arrays.refusal()
    return GradientCheck(best, View(lang=lang).lang)


def _likeliest(searches: list[Search]) -> Search | None:
    """The layout under which most is right, or else explained. None if a shape stays a riddle."""
    if right := next((search for search in searches if not search.layer), None):
        return right

    def standing(search: Search) -> tuple[bool, bool, int, int, float]:
        parts = search.all_parts
        explained = any(fit.explains_all for fit in search.fits) or bool(other_loss(search))
        same = [p for p in parts if p.theirs.shape == p.worked.shape]
        off = [np.abs(p.theirs.value - p.worked.value).mean() for p in same]
        wrong = sum(not part.is_right for part in parts)
        return not explained, not search.fits, -search.lines.depth, wrong, float(sum(off))

    def is_understood(search: Search) -> bool:
        """A gradient with another shape than its weights is a finding only if we can say why."""
        odd = [p for p in search.all_parts if not (p.has_its_shape or is_transposed(p))]
        return not odd or any(
            fit.explains_all or all(p.line.layer == search.layer for p in odd)
            for fit in search.fits
        )

    for count in sorted({search.right_layers for search in searches}, reverse=True):
        if found := [s for s in searches if s.right_layers == count and is_understood(s)]:
            return min(found, key=standing)
    return None
