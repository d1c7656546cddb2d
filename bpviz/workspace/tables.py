"""Tables and experiment files on their way into the workspace, and reading a table another way."""

from codecs import BOM_UTF8
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from bpviz.data.dataset import Dataset
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.recipe import Recipe, make_dataset, make_recipe
from bpviz.data.reading.table import Table, make_table, read_grid, table_of
from bpviz.data.reading.timeline import unfolded
from bpviz.engine.plan import Experiment, loosened, make_plan, resolve
from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.player.position import Position
from bpviz.sources import is_experiment
from bpviz.sources.experiment_file import read_experiment
from bpviz.sources.link import Problems, as_much_as_fits
from bpviz.sources.tables import FILE_CHOICES, as_it_is
from bpviz.workspace.entries import Draft, Entry, Source
from bpviz.workspace.forms import Upload
from bpviz.workspace.workspace import Workspace

FIRST_LINES = 40


@dataclass(eq=False)
class Readout:
    """A source, read as far as it would go."""

    source: Source
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    first_lines: list[list[str]] = field(default_factory=list)
    table: Table | None = None
    recipe: Recipe | None = None
    problem: Message | None = None


# A large file takes a second to read, so the last one stays at hand.
_LAST: WeakKeyDictionary[Workspace, Readout] = WeakKeyDictionary()


def readout(workspace: Workspace) -> Readout:
    """Of the table that is being corrected, or else of the one in use."""
    entry, data = workspace.entry, workspace.experiment.data
    source = entry.draft.source if entry.draft else entry.source
    return _read(workspace, source or Source("", as_it_is(data), data=data))


def bring_file(workspace: Workspace, upload: Upload) -> None:
    if is_experiment(upload.name, upload.content):
        entry = workspace.entry
        open_experiment(workspace, upload)
        entry.draft = None
    else:
        _take_up(workspace, Source(upload.name, Reading(), upload.content))


def bring_text(workspace: Workspace, text: str) -> None:
    _take_up(workspace, Source("", Reading(), BOM_UTF8 + text.encode(errors="replace")))


def open_experiment(workspace: Workspace, upload: Upload) -> None:
    experiment = loosened(read_experiment(upload.content))
    workspace.open(Entry(experiment, origin="file", name=upload.name), Position())


def read_otherwise(workspace: Workspace, /, **changes: object) -> None:
    """None goes back to the guess. A choice that others rest on takes them back to theirs."""
    source = readout(workspace).source
    chosen = dict(source.reading.chosen)
    if changes.keys() & {"sheet", "header_row"}:
        chosen = {name: chosen[name] for name in FILE_CHOICES if name in chosen}
    if "sheet" in changes:
        chosen.pop("header_row", None)
    if "target" in changes:
        chosen = {name: chosen[name] for name in chosen if name not in ("task", "inputs", "window")}
    if "task" in changes:
        chosen.pop("window", None)
    reading = Reading(**{name: v for name, v in (chosen | changes).items() if v is not None})
    _take_up(workspace, replace(source, reading=reading))


def _take_up(workspace: Workspace, source: Source) -> None:
    """If it does not read well, it waits as a draft and the experiment stays as it was."""
    entry, found = workspace.entry, _read(workspace, source)
    workspace.check_room(source.content)
    problem = found.problem
    if found.table and found.recipe:
        try:
            _use(workspace, source, make_dataset(found.table, found.recipe))
        except InputError as error:
            problem = error.message
    entry.draft = Draft(source, problem) if problem else None


def _use(workspace: Workspace, source: Source, data: Dataset) -> None:
    entry, plain = workspace.entry, make_plan(Experiment(data)).experiment
    in_place = entry.source is not None and _same_table(entry.source, source)
    if source.content is not None and not in_place:
        workspace.open(Entry(plain, origin="table", name=source.name, source=source))
        return
    # The same table read another way: the user's settings and weights go along where they can.
    old, left = entry.experiment, Problems("workspace.left")
    chosen = {**old.settings.chosen, **({"hidden": resolve(old).hidden} if old.weights else {})}
    experiment = as_much_as_fits(plain, chosen, left) or plain
    if not in_place:  # data that did not come as a table stays in the list as it was
        name = entry.name if entry.origin == "file" else ""
        workspace.open(Entry(experiment, origin="table", name=name, source=source))
        workspace.entry.set_aside = entry.set_aside
    workspace.edit(replace(experiment, weights=old.weights))
    workspace.entry.source, workspace.messages = source, left.messages
    workspace.jump(Position())


def _same_table(one: Source, other: Source) -> bool:
    return one.content is other.content and one.data is other.data


def _read(workspace: Workspace, source: Source) -> Readout:
    last = _LAST.get(workspace)
    if last and last.source.reading == source.reading and _same_table(last.source, source):
        return last
    found = Readout(source)
    if last and last.table and _same_cells(last.source, source):
        found = replace(last, source=source, recipe=None, problem=None)
    try:
        found.table = found.table or _table(found)
        found.recipe = make_recipe(found.table, source.reading)
    except InputError as error:
        found.problem = error.message
    _LAST[workspace] = found
    return found


def _same_cells(one: Source, other: Source) -> bool:
    alike = (getattr(one.reading, name) == getattr(other.reading, name) for name in FILE_CHOICES)
    return _same_table(one, other) and all(alike)


def _table(found: Readout) -> Table:
    source, reading = found.source, found.source.reading
    if source.data:
        return table_of(source.data)
    grid = read_grid(source.content or b"", reading.sheet)
    found.sheets, found.sheet = grid.sheets, grid.sheet
    found.first_lines = [[cell[:100] for cell in row[:30]] for row in grid.rows[:FIRST_LINES]]
    return unfolded(make_table(grid, reading.header_row, reading.decimal_mark))
