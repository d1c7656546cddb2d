"""Weights as MATLAB keeps them: IW and LW have a row for each unit, and b has the biases."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.matrices import read_matrix
from bpviz.errors import InputError

_NAME = re.compile(r"\b(?:\w{1,63}\.)?(IW|LW|b) ?\{ ?(\d)(?: ?, ?(\d))? ?\}")


def to_matlab(weights: Iterable[Floats]) -> str:
    """Weights as MATLAB statements that set `net.IW`, `net.LW` and `net.b`, with every digit.

    Parameters
    ----------
    weights : list of arrays of shape (units below + 1, units)
        Such as `run.weights`. They act on the scaled inputs, unless `scaling` is "none".

    Examples
    --------
    >>> print(bpviz.to_matlab([[[0.1], [0.2], [0.3]], [[0.4], [0.5]]]))
    net.IW{1,1} = [0.2 0.3];
    net.b{1} = [0.1];
    net.LW{2,1} = [0.5];
    net.b{2} = [0.4];
    """
    lines = []
    for layer, matrix in enumerate((np.asarray(m, float) for m in weights), start=1):
        for name, table in zip(_names(layer), (matrix[1:].T, matrix[:1].T), strict=True):
            rows = ";\n    ".join(" ".join(map(repr, row)) for row in table.tolist())
            lines.append(f"net.{name} = [{rows}];")
    return "\n".join(lines)


def from_matlab(text: str) -> tuple[Floats, ...]:
    """Weights for `bpviz.train`, from statements such as those that `to_matlab` writes.

    Parameters
    ----------
    text : str
        Each of IW{1,1}, b{1}, LW{2,1}, b{2} and so on, followed by its numbers with a row a line
        or between semicolons. What MATLAB prints for `net.IW{1,1}` will do, if it fits its window.

    Examples
    --------
    >>> bpviz.from_matlab("IW{1,1} = [2 3]; b{1} = 1; LW{2,1} = 5; b{2} = 4")[0].tolist()
    [[1.0], [2.0], [3.0]]
    """
    tables = dict(_tables(text if isinstance(text, str) else ""))
    matrices: list[Floats] = []
    while tables or len(matrices) < 2:
        names = _names(len(matrices) + 1)
        if missing := [name for name in names if name not in tables]:
            raise InputError("errors.matlab.missing", name=missing[0])
        weights, biases = map(tables.pop, names)
        if biases.size != len(weights) or min(biases.shape) > 1:
            raise InputError("errors.matlab.biases", name=names[1], count=len(weights))
        if matrices and weights.shape[1] != matrices[-1].shape[1]:
            raise InputError("errors.matlab.columns", name=names[0], count=matrices[-1].shape[1])
        matrices.append(np.vstack([biases.ravel(), weights.T]))
    return tuple(matrices)


def _names(layer: int) -> tuple[str, str]:
    return "IW{1,1}" if layer == 1 else f"LW{{{layer},{layer - 1}}}", f"b{{{layer}}}"


def _tables(text: str) -> Iterator[tuple[str, Floats]]:
    parts = _NAME.split(re.sub(r"%.*|\.\.\..*\n", " ", text))[1:]
    for kind, layer, below, body in zip(*(parts[n::4] for n in range(4)), strict=True):
        name = f"IW{{{layer},{below or 1}}}" if kind == "IW" else f"{kind}{{{layer},{below}}}"
        name = f"b{{{layer}}}" if kind == "b" else name
        lines = re.split(r"[;\n]", re.sub(r"\bans\b|>>|[=\[\],]", " ", body))
        yield name, read_matrix(name, [line.split() for line in lines if line.strip()])
