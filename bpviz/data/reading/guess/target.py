"""What the user wants to predict. It is a question, unless the file answers it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bpviz.data.reading import words
from bpviz.data.reading.columns import Column, is_one_hot
from bpviz.data.reading.guess.usable import holds_classes, reason_to_leave_out
from bpviz.data.reading.table import Table
from bpviz.data.reading.timeline import time_columns

# Each in the order of preference, as `words.name_key` spells it.
_CLOSE = "close closelast tutup penutupan terakhir closeprice closingprice hargapenutupan"
_CLOSE += " price last harga adjclose"
_ANY_PRICE = ("price", "last", "harga", "tutup", "terakhir")  # only beside open, high and low
_MARKET = r"(harga)?(open|high|low|buka|pembukaan|tinggi|tertinggi|rendah|terendah)(price)?"
_WEATHER = r"(tn|tx|tavg|rhavg|rr|ss|ffx|dddx|ffavg|dddcar)(mm|c|jam|ms|deg)?"


class Guess(NamedTuple):
    targets: list[Column]
    reason: str  # a key under `reading.target`; "unclear" if other columns are as likely
    candidates: list[Column]  # all that could be the target, the likeliest first
    likely: int  # how many of them something speaks for


def guess_target(table: Table, free: Sequence[Column]) -> Guess:
    """`free` are the columns to which the user gave no other role."""
    usable = _usable(table, free)
    targets, reason = _answered(table, usable) or _weighed(table, usable)
    likely = list(dict.fromkeys(targets))
    candidates = list(dict.fromkeys([*likely, *reversed(usable)]))
    return Guess(likely[:1] if reason == "unclear" else likely, reason, candidates, len(likely))


def _usable(table: Table, free: Sequence[Column]) -> list[Column]:
    # A constant last column is a file with one class, which the user should hear of.
    usable = [
        column
        for column in free
        if (why := reason_to_leave_out(column, table)) is None
        or (why == "constant" and not words.names_a_remark(column.name))
        or (why in ("names", "id", "mostly_empty") and column is free[-1] and _is_named(column))
    ]
    times = time_columns(table)
    return [column for column in usable if column not in times] or usable or [free[-1]]


def _is_named(column: Column) -> bool:
    return words.names_a_class(column.name) or words.names_the_target(column.name)


def _answered(table: Table, usable: list[Column]) -> tuple[list[Column], str] | None:
    """Kinds of file that leave no doubt."""
    if len(usable) == 1:
        return usable, "only"
    for pattern in (r"(y|target|output|keluaran)[ _]?\d+", r"t_?\d+"):
        several = [c for c in usable if re.fullmatch(pattern, c.name, re.IGNORECASE)]
        at_the_end = 1 < len(several) < len(usable) and several == usable[-len(several) :]
        if at_the_end and all(column.kind == "number" for column in several):
            return several, "name"
        if len(several) < len(usable) and is_one_hot(several):
            return several, "name"
    named = list(filter(_is_named, usable))
    if len(named) < len(usable) and is_one_hot(named):
        return named, "name"
    if named:
        return None
    keys = {words.name_key(column.name): column for column in table.columns}
    close = next((keys[key] for key in _CLOSE.split() if keys.get(key) in usable), None)
    dated = any(column.kind == "date" for column in table.columns)
    ranged = sum(bool(re.fullmatch(_MARKET, key)) for key in keys) >= 2
    if close and dated and (ranged or words.name_key(close.name) not in _ANY_PRICE):
        return [close], "market"
    weather = {found[1]: keys[key] for key in keys if (found := re.fullmatch(_WEATHER, key))}
    if len(weather) >= 3 and all(column in weather.values() for column in usable):
        if weather.get("rr") in usable:
            return [weather["rr"]], "weather"
        return sorted(usable, key=lambda column: column is not weather.get("tavg")), "unclear"
    return None


def _weighed(table: Table, usable: list[Column]) -> tuple[list[Column], str]:
    """The last column, unless a name or the look of the columns speaks for another."""
    first, last = usable[0], usable[-1]
    varied = [column for column in usable if len(column.distinct) > 1 and not column.problem]
    # "Kelas" is also a pupil's form, "class" a ticket's, and y a place beside x and z.
    weak = [
        c
        for c in usable
        if words.name_key(c.name) in ("kelas", "class", "y")
        or (_is_named(c) and c.name.lower().startswith(("kelas", "class ")))
    ]
    strong = [column for column in usable if _is_named(column) and column not in weak]
    if last in strong or len(strong) == 1:
        return ([last] if last in strong else strong), "name"
    if strong:
        return strong, "unclear"
    if last in weak:
        return [last], "name"

    labels = [column for column in varied if column.kind == "text"]
    last_is_label = holds_classes(last) and (last.kind == "text" or len(last.distinct) <= 2)
    outcomes = [c for c in varied if words.names_an_outcome(c.name) and holds_classes(c)]
    amounts = [c for c in varied if words.names_an_amount(c.name) and c.kind == "number"]
    telling = words.names_an_outcome(last.name) or last in amounts
    if weak:
        of_people = any(words.names_a_name(column.name) for column in table.columns)
        alone = len(weak) == 1 and holds_classes(weak[0]) and set(labels) <= set(weak)
        if alone and not (last_is_label or telling or of_people):
            return weak, "name"
        others = [column for column in outcomes if column not in weak]
        return [*[last] * telling, *others, *weak, last], "unclear"
    if labels == [last]:
        return [last], "labels"
    if telling:
        return [last], "name" if len({*outcomes, *amounts, last}) == 1 else "last"
    groups = np.count_nonzero(np.diff(first.present)) + 1
    sorted_by_first = holds_classes(first) and 1 < groups == len(first.distinct)
    if not table.layout.header_rows and sorted_by_first and not holds_classes(last):
        return [first], "sorted"
    only_label = labels if len(labels) == 1 and not last_is_label and not last.problem else []
    only_label = [column for column in only_label if not words.names_a_time(column.name)]
    if len(labels) > 2:  # among votes of yes and no, the party stands out
        usual = Counter(column.labels for column in labels).most_common(1)[0][0]
        odd = [column for column in labels if column.labels != usual]
        only_label = odd if len(odd) == 1 and last in labels and last not in odd else []
    rivals = [*outcomes, *(amounts if last.kind == "number" else []), *only_label]
    return ([*rivals, last], "unclear") if rivals else ([last], "last")
