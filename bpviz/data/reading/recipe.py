"""The user's choices about a table, and the data set that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bpviz.arrays import Bools, Floats
from bpviz.data.dataset import MAX_INPUTS, MAX_OUTPUTS, Dataset, Feature
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.columns import Column, refuse_problems
from bpviz.data.reading.layout import some
from bpviz.data.reading.roles import guess_targets, guess_task, is_one_hot, reason_to_leave_out
from bpviz.data.reading.table import Table, make_table, read_grid
from bpviz.data.reading.timeline import series_from, unfolded
from bpviz.data.split import FEWEST_TO_SPLIT
from bpviz.errors import InputError, quoted
from bpviz.locales import Message


@dataclass(frozen=True)
class Recipe:
    """Every choice made, by the user or for them."""

    task: str
    targets: tuple[Column, ...]
    inputs: tuple[Column, ...]
    left_out: dict[Column, str]  # each with a key under `reading.why`
    window: int | None


def read_table(content: bytes | str, reading: Reading) -> Table:
    grid = read_grid(content, reading.sheet)
    return unfolded(make_table(grid, reading.header_row, reading.decimal_mark))


def make_recipe(table: Table, reading: Reading) -> Recipe:
    def columns(names: Sequence[str] | None) -> list[Column]:
        # "a,b" is two columns, unless one is called that.
        parts = (
            p for name in names or () for p in ([name] if table.find(name) else name.split(","))
        )
        return list(dict.fromkeys(map(table.column, parts)))

    unwanted, wanted = columns(reading.leave_out), columns(reading.inputs)
    free = tuple(column for column in table.columns if column not in unwanted + wanted)
    targets = columns(reading.target) or guess_targets(
        replace(table, columns=free or table.columns)
    )
    left_out = {}
    for column in table.columns:
        reason = reason_to_leave_out(column, table)
        if column in unwanted or (reading.inputs is not None and column not in wanted):
            reason = reason or "chosen"
        elif column in wanted:
            reason = None
        if reason and column not in targets:
            left_out[column] = reason
    inputs = [c for c in table.columns if c not in targets and c not in left_out]
    task = reading.task or ("series" if reading.window else guess_task(table, targets, inputs))
    if task == "series":
        left_out, inputs = left_out | dict.fromkeys(inputs, "series"), []
    return Recipe(task, tuple(targets), tuple(inputs), left_out, reading.window)


def make_dataset(table: Table, recipe: Recipe) -> Dataset:
    if recipe.task == "classes" and is_one_hot(recipe.targets):
        recipe = replace(recipe, targets=(_as_one_column(recipe.targets),))
    used = (*recipe.inputs, *recipe.targets)
    # A target with a problem is never guessed to be classes. If told so, any cell is a label.
    refuse_problems(recipe.inputs if recipe.task == "classes" else used)
    if len(recipe.targets) > 1 and recipe.task != "numbers":
        raise InputError("reading.one_target")
    if recipe.window and recipe.task != "series":
        raise InputError("reading.window_needs_series")
    for column in used:
        if column.kind == "date":
            raise InputError("reading.date_in_use", column=quoted(column.name))
    if recipe.task == "series":
        data = series_from(table, recipe.targets[0], recipe.window)
    else:
        data = _patterns_from(table, recipe)
    if not data.classes and not np.ptp(data.targets, axis=0).all():
        name = data.target_names[int(np.ptp(data.targets, axis=0).argmin())]
        raise InputError("reading.constant_target", column=quoted(name))
    left_out = [
        Message("reading.left_out", column=quoted(column.name), why=Message(f"reading.why.{why}"))
        for column, why in recipe.left_out.items()
        if not (recipe.task == "series" and why == "date")
    ]
    said = [note for column in used for note in column.notes]
    return replace(data, notes=(*left_out, *data.notes, *said, *table.notes))


def _as_one_column(one_hot: Sequence[Column]) -> Column:
    rows = np.column_stack([column.values for column in one_hot])
    places = np.where(np.isnan(rows).any(axis=1), np.nan, rows.argmax(axis=1))
    names = tuple(column.name for column in one_hot)
    note = Message("reading.one_hot_targets", columns=some([quoted(name) for name in names]))
    return Column(some(names, 3), "text", places, names, notes=(note,))


def _patterns_from(table: Table, recipe: Recipe) -> Dataset:
    if not recipe.inputs:
        raise InputError("reading.no_inputs", column=quoted(recipe.targets[0].name))
    kept, notes = _complete_rows(table, (*recipe.inputs, *recipe.targets))
    categories = {c.name: _levels(c, kept) for c in recipe.inputs if c.kind == "text"}
    count = len(recipe.inputs) + sum(len(levels) - 1 for levels in categories.values())
    if count > MAX_INPUTS:
        raise InputError("errors.data_size.inputs", count=count, most=MAX_INPUTS)
    blocks, names, texts = [], list[str](), {}
    for column in recipe.inputs:
        values = column.values[:, None] if kept.all() else column.values[kept, None]
        if column.kind == "text":
            texts[column.name] = tuple(map(column.text, categories[column.name]))
            values = values == categories[column.name]
            notes.append(
                Message("reading.one_hot", column=quoted(column.name), count=values.shape[1])
            )
        blocks.append(values)
        names += Feature(column.name, 0, texts.get(column.name, ())).input_names

    classes = None
    if recipe.task == "classes":
        targets, classes = _classes(recipe.targets[0], kept, notes)
    else:
        for column in recipe.targets:
            if column.kind != "number":
                raise InputError("reading.needs_numbers", column=quoted(column.name))
        targets = np.column_stack([column.values[kept] for column in recipe.targets])
    return Dataset(
        np.hstack(blocks, dtype=np.float64),
        targets,
        "classes" if classes else "numbers",
        tuple(names),
        tuple(column.name for column in recipe.targets),
        classes,
        categories=texts,
        notes=tuple(notes),
    )


def _complete_rows(table: Table, columns: Sequence[Column]) -> tuple[Bools, list[Message]]:
    """A missing value is never made up: its row is left out."""
    missing = {column: np.isnan(column.values) for column in columns}
    kept = ~np.any(list(missing.values()), axis=0)
    if kept.all():
        return kept, []
    holes = sorted(((int(rows.sum()), c.name) for c, rows in missing.items()), reverse=True)
    where = some([f"{quoted(name)} ×{count}" for count, name in holes if count])
    if not kept.any():
        raise InputError("reading.all_incomplete", columns=where)
    lines = table.lines[~kept].tolist()
    note = Message(
        "reading.dropped", count=len(lines), rows=len(table), columns=where, lines=some(lines)
    )
    return kept, [note]


def _levels(column: Column, kept: Bools) -> Floats:
    return np.unique(column.values[kept])


def _classes(column: Column, kept: Bools, notes: list[Message]) -> tuple[Floats, tuple[str, ...]]:
    levels, places, counts = np.unique(column.values[kept], return_inverse=True, return_counts=True)
    name = quoted(column.name)
    if len(levels) == 1:
        raise InputError("reading.one_class", column=name, value=quoted(column.text(levels[0])))
    if len(levels) > MAX_OUTPUTS:
        raise InputError(
            "reading.too_many_classes", column=name, count=len(levels), most=MAX_OUTPUTS
        )
    if column.kind == "number":
        notes.append(Message("reading.numbered_classes", column=name, count=len(levels)))
    lonely = [quoted(column.text(level)) for level in levels[counts == 1]]
    if lonely and len(places) >= FEWEST_TO_SPLIT:
        notes.append(Message("reading.lonely_class", classes=some(lonely)))
    return places[:, None].astype(np.float64), tuple(map(column.text, levels))
