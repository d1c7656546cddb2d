"""Rows or columns of cells, each kept as one string.

With a string for every cell, a table takes ten times the room of its file, and the garbage
collector's walks over it hold up every other visitor.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import overload

BETWEEN = "\0"  # no cell may hold it
BLOCK_ROWS = 256


class Packed(Sequence[list[str]]):
    def __init__(self, lists: Iterable[Iterable[str]]) -> None:
        self.texts = list(map(BETWEEN.join, lists))

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[list[str]]:
        return (text.split(BETWEEN) for text in self.texts)

    @overload
    def __getitem__(self, place: int) -> list[str]: ...
    @overload
    def __getitem__(self, place: slice) -> list[list[str]]: ...
    def __getitem__(self, place: int | slice) -> list[str] | list[list[str]]:
        if isinstance(place, slice):
            return [text.split(BETWEEN) for text in self.texts[place]]
        return self.texts[place].split(BETWEEN)


def lengths_and_firsts(rows: Sequence[list[str]]) -> tuple[list[int], list[str]]:
    """Each row's number of cells and its first filled one, which seldom needs it unpacked."""
    if isinstance(rows, Packed):
        lengths = [text.count(BETWEEN) + 1 for text in rows.texts]
        firsts = [text.partition(BETWEEN)[0] for text in rows.texts]
    else:
        lengths, firsts = [*map(len, rows)], [row[0] if row else "" for row in rows]
    for n, first in enumerate(firsts):
        if not first.strip():
            firsts[n] = next(filter(str.strip, rows[n]), "")
    return lengths, firsts


def columns_of(rows: Sequence[list[str]], lines: Sequence[int], width: int) -> Sequence[list[str]]:
    """The first `width` columns of some rows, which count from 1. A short row gives empty cells."""

    def turned(some: Sequence[int]) -> list[tuple[str, ...]]:
        found = list(zip_longest(*(rows[line - 1] for line in some), fillvalue=""))
        return (found + [("",) * len(some)] * width)[:width]

    if not isinstance(rows, Packed):  # packing would lose what a workbook knows of its cells
        return list(map(list, turned(lines)))
    blocks = (lines[start : start + BLOCK_ROWS] for start in range(0, len(lines), BLOCK_ROWS))
    return Packed(zip(*([*map(BETWEEN.join, turned(block))] for block in blocks), strict=True))
