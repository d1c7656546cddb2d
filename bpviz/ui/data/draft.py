"""The table that the visitor is working on. Their experiment changes only once it reads well."""

from dataclasses import dataclass, field, replace

from bpviz.data.dataset import Dataset
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.recipe import Recipe, make_dataset, make_recipe
from bpviz.data.reading.table import Table, make_table, read_grid, table_of
from bpviz.data.reading.timeline import unfolded
from bpviz.engine.plan import Experiment, make_plan
from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.player.position import Position
from bpviz.sources import is_experiment
from bpviz.sources.tables import FILE_CHOICES, as_it_is
from bpviz.ui.state import new_id, session

FIRST_LINES = 40


@dataclass
class Draft:
    data: Dataset  # what it gave or, with an error, the earlier data that stays in use
    reading: Reading
    title: str = ""
    content: bytes | str | None = None  # None for data that did not come from a table
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    first_lines: list[list[str]] = field(default_factory=list)
    table: Table | None = None
    recipe: Recipe | None = None
    error: Message | None = None
    id: str = field(default_factory=new_id)


def current_draft() -> Draft:
    state = session()
    data = state.experiment.data
    for key in ("data_draft", "data_good", "data_file"):  # the last outlives a look at Iris
        found: Draft | None = state.kept.get(key)
        if found and found.data is data:
            return found
    reading, table = as_it_is(data), table_of(data)
    draft = Draft(data, reading, table=table, recipe=make_recipe(table, reading))
    state.kept["data_good"] = draft
    return draft


def discard() -> None:
    session().kept.pop("data_draft", None)


def bring(title: str, content: bytes | str) -> None:
    state = session()
    draft = Draft(state.experiment.data, Reading(), title, content)
    if isinstance(content, str) or not is_experiment(title, content):
        return _take_up(draft, None)
    try:
        state.open_file(content)
    except InputError as error:
        state.kept["data_draft"] = replace(draft, content=None, error=error.message)


def change(**changes: object) -> None:
    """None goes back to the guess. A choice that others rest on takes them back to theirs."""
    old = current_draft()
    chosen = dict(old.reading.chosen)
    if changes.keys() & {"sheet", "header_row"}:
        chosen = {name: chosen[name] for name in FILE_CHOICES if name in chosen}
    if "sheet" in changes:
        chosen.pop("header_row", None)
    if "target" in changes:
        chosen = {name: chosen[name] for name in chosen if name not in ("task", "inputs", "window")}
    if "task" in changes:
        chosen.pop("window", None)
    reading = Reading(**{name: v for name, v in (chosen | changes).items() if v is not None})
    table = None if changes.keys() & set(FILE_CHOICES) else old.table
    _take_up(replace(old, reading=reading, table=table, recipe=None, error=None), old)


def _take_up(draft: Draft, old: Draft | None) -> None:
    state = session()
    state.kept["data_draft"] = draft
    try:
        table = draft.table = draft.table or _read(draft)
        draft.recipe = make_recipe(table, draft.reading)
        data = make_dataset(table, draft.recipe)
        plan = make_plan(Experiment(data))
    except InputError as error:
        draft.error = error.message
        return
    # The user's settings go along while it is the same file and the same kind of target.
    good = state.kept.get("data_good")
    same_file = old and old.content and good and good.id == draft.id
    settings = state.experiment.settings
    if not (
        same_file
        and data.task == draft.data.task
        and state.open(Experiment(data, settings), Position())
    ):
        state.open(plan.experiment, Position())
    draft.data = data
    state.kept["data_good"] = draft
    if draft.content:
        state.kept["data_file"] = draft


def _read(draft: Draft) -> Table:
    reading = draft.reading
    grid = read_grid(draft.content or b"", reading.sheet)
    draft.sheets, draft.sheet = grid.sheets, grid.sheet
    draft.first_lines = [[cell[:100] for cell in row[:30]] for row in grid.rows[:FIRST_LINES]]
    return unfolded(make_table(grid, reading.header_row, reading.decimal_mark))
