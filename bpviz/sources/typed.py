"""A table of numbers as people type it or paste it from a textbook."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import given_patterns
from bpviz.data.matrices import read_matrix
from bpviz.engine.plan import Experiment, resolve
from bpviz.errors import InputError
from bpviz.locales.numbers import with_decimal_mark


def read_typed(name: str, text: str, width: int) -> Floats:
    return read_matrix(name, typed_cells(name, text, width))


def typed_cells(name: str, text: str, width: int, one_unit: bool = False) -> list[list[str]]:
    """One row a line. Knowing `width` settles whether "1,0" is one number or two.

    Slides write the weights of `one_unit` in a row, and that then counts as a column.
    """
    if one_unit and width == 1 and "\n" not in text.strip() and "[" not in text.partition("]")[2]:
        text = re.sub(r"(?<=\d),?[\s;]+", "\n", text.strip())
    if "\n" not in text.strip():  # on one line, as Python or MATLAB write a matrix
        text = re.sub(r"\]\s*+,?\s*+\[", "\n", text)
        text = text.replace(";", "\n") if "[" in text and "\n" not in text else text
    bare = re.sub(r"[\[\]()|\ufeff\s]", lambda found: "\n" if found[0] in "\r\n" else " ", text)
    lines = [line for line in bare.splitlines() if line.strip(" ,;")]
    if not lines:
        raise InputError("share.typed.empty", name=name)
    rows = []
    for number, line in enumerate(lines, start=1):
        line = re.sub(r"(?<!\S)([-−–])\s+(?=[\d.,])", r"\1", line)  # "− 0,3", as PDFs give it
        cells = re.split(r",?[\s;]+", line.strip(" ;").rstrip(", "))
        if len(cells) == 1 and width > 1:
            cells = cells[0].split(",")
        if len(cells) != width:
            raise InputError(
                "share.typed.width", name=name, row=number, count=len(cells), width=width
            )
        rows.append(cells)
    return rows


def write_typed(matrix: Floats, lang: str) -> str:
    rows = [[repr(number).removesuffix(".0") for number in row] for row in matrix.tolist()]
    width = max(len(cell) for row in rows for cell in row)
    text = "\n".join("  ".join(cell.rjust(width) for cell in row) for row in rows)
    return with_decimal_mark(text, lang)


def typed_weights(
    texts: Mapping[str, str], sizes: Sequence[int], with_bias: bool
) -> tuple[Floats, ...] | None:
    """One text a layer, by its name. None if all are empty: the seed then draws the weights."""
    if not any(text.strip() for text in texts.values()):
        return None
    matrices = []
    for (name, text), (sources, units) in zip(texts.items(), pairwise(sizes), strict=True):
        matrix = read_matrix(name, typed_cells(name, text, units, one_unit=True))
        if len(matrix) != sources + with_bias:
            key = "share.typed.height" if with_bias else "share.typed.height_no_bias"
            raise InputError(key, name=name, count=len(matrix), height=sources + with_bias)
        matrices.append(matrix if with_bias else np.vstack([np.zeros(units), matrix]))
    return tuple(matrices)


def with_typed_patterns(experiment: Experiment, inputs: Floats, targets: Floats) -> Experiment:
    """Textbook patterns are used as they stand: all of them, unscaled and in order."""
    settings = resolve(experiment)
    if settings.batch_of(len(inputs)) > len(inputs):
        settings = settings.replace(batch_size=len(inputs))
    settings = settings.replace(
        scaling="none",
        order="given",
        train_fraction=1,
        validation_fraction=0,
        patience=0,
    )
    return Experiment(given_patterns(inputs, targets), settings)
