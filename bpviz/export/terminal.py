"""Blocks as plain text, for a terminal."""

import textwrap
from collections.abc import Iterable

from bpviz.export.blocks import Paragraph, Table

LINE_WIDTH = 100


def terminal_text(blocks: Iterable[Paragraph | Table]) -> str:
    return "\n".join(map(_text, blocks))


def _text(block: Paragraph | Table) -> str:
    if isinstance(block, Paragraph):
        indent = "  " if block.text.startswith("- ") else ""
        return textwrap.fill(block.text, LINE_WIDTH, subsequent_indent=indent)
    rows = block.texts()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.rjust, row, widths)) + "\n" for row in rows)
