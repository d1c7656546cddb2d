"""Tables and experiment files on their way into the workspace, and reading a table another way."""

import threading
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from bpviz.data.dataset import Dataset
from bpviz.data.holdout import Holdout, split_alike
from bpviz.data.reading.choices import FILE_CHOICES, Reading
from bpviz.data.reading.description import Roles, lines_in, spans
from bpviz.data.reading.grid import Grid
from bpviz.data.reading.guess.across import periods_across
from bpviz.data.reading.guess.roles import guess_roles, likeliest_target
from bpviz.data.reading.guess.table import guess_table
from bpviz.data.reading.patterns import make_dataset
from bpviz.data.reading.table import Table, read_grid, table_of
from bpviz.data.reading.unfolding import unfolded
from bpviz.engine.plan import Experiment, loosened, make_plan, resolve
from bpviz.errors import InputError
from bpviz.jobs.calls import LIGHT_BYTES, LIGHT_NUMBERS, apart
from bpviz.locales import Message
from bpviz.player.position import Position
from bpviz.sources import is_experiment
from bpviz.sources.experiment_file import read_experiment
from bpviz.sources.holding_out import held_out
from bpviz.sources.link import Problems, as_much_as_fits
from bpviz.sources.tables import as_it_is
from bpviz.workspace.entries import Draft, Entry, Source
from bpviz.workspace.forms import Upload
from bpviz.workspace.identity import whole_identity
from bpviz.workspace.workspace import Workspace

ROLES = ("input", "target", "id", "unused")
MOST_SHEETS_TRIED = 4
TEXT_CELL_BYTES, WORKBOOK_CELL_BYTES = 20, 100
READOUTS_BYTES = 120_000_000  # of all visitors together
_LISTS = {"input": "add_inputs", "id": "id_column", "unused": "leave_out"}


@dataclass(eq=False)
class Readout:
    """A source, read as far as it would go."""

    source: Source
    grid: Grid | None = None
    folded: Table | None = None  # as it stands in the sheet
    table: Table | None = None
    roles: Roles | None = None
    problem: Message | None = None

    @property
    def asks(self) -> bool:
        """Whether the target is only a guess, on which nothing should train unasked."""
        guessed = ("unclear",) if self.source.target_last else ("unclear", "last", "sorted")
        return bool(self.roles and self.roles.target_reason in guessed)

    @property
    def nbytes(self) -> int:
        """Roughly."""
        cells = len(self.table) * len(self.table.columns) if self.table else 0
        return cells * (WORKBOOK_CELL_BYTES if self.grid and self.grid.sheets else TEXT_CELL_BYTES)

    def candidates(self) -> list[str]:
        """Every column that could be the target, the likeliest first."""
        assert self.table
        likely = likeliest_target(self.table, self.source.reading).candidates
        rest = [column for column in self.table.columns if column.kind != "date"]
        return list(dict.fromkeys(column.name for column in likely + rest))

    def role(self, name: str) -> str:
        roles = self.roles or Roles("", ())
        named = {"target": roles.targets, "input": roles.inputs, "id": roles.ids}
        return next((role for role, names in named.items() if name in names), "unused")


# A large file takes a second to read, so the last one stays at hand. The latest used is last.
_LAST: WeakKeyDictionary[Workspace, Readout] = WeakKeyDictionary()
_LOCK = threading.Lock()


def readout(workspace: Workspace) -> Readout:
    """Of the table that is being corrected, or else of the one in use."""
    found = _read(workspace, _source(workspace))
    _keep_at_hand(workspace, found)
    return found


def readout_bytes(workspace: Workspace) -> int:
    found = _LAST.get(workspace)
    return found.nbytes if found else 0


def _keep_at_hand(workspace: Workspace, found: Readout) -> None:
    """In place of the large ones that others have not used for longest, if there is no room."""
    with _LOCK:
        _LAST.pop(workspace, None)
        room = READOUTS_BYTES - found.nbytes
        for other, theirs in reversed(list(_LAST.items())):
            room -= theirs.nbytes
            if room < 0 and not _is_light(theirs.source):
                del _LAST[other]
        _LAST[workspace] = found


def _source(workspace: Workspace) -> Source:
    entry, data = workspace.entry, workspace.experiment.data
    source = entry.draft.source if entry.draft else entry.source
    return source or Source("", as_it_is(data), data=data)


def bring_file(workspace: Workspace, upload: Upload) -> None:
    if is_experiment(upload.name, upload.content):
        entry = workspace.entry
        open_experiment(workspace, upload)
        entry.draft = None
    else:
        _take_up(workspace, Source(upload.name, Reading(), upload.content))


def bring_text(workspace: Workspace, text: str, target_last: bool = False) -> None:
    content = BOM_UTF8 + text.encode(errors="replace")
    _take_up(workspace, Source("", Reading(), content, target_last=target_last))


def open_experiment(workspace: Workspace, upload: Upload) -> None:
    read = partial(_experiment, upload.content)
    experiment = apart("reading", upload, read, len(upload.content) < LIGHT_BYTES)
    workspace.open(Entry(experiment, origin="file", name=upload.name), Position())


def _experiment(content: bytes) -> Experiment:
    whole = loosened(read_experiment(content))
    data, saved = whole.data.compacted(), whole.saved
    saved = saved and replace(saved, experiment=replace(saved.experiment, data=data))
    return replace(whole, data=data, saved=saved)


def read_otherwise(workspace: Workspace, /, **changes: object) -> None:
    """None goes back to the guess. A choice that others rest on takes them back to theirs."""
    source = _source(workspace)
    chosen = dict(source.reading.chosen)
    if changes.keys() & {"sheet", "header_row"}:
        chosen = {name: chosen[name] for name in FILE_CHOICES if name in chosen}
    if "sheet" in changes:
        chosen = {name: chosen[name] for name in chosen if not name.endswith(("_row", "_rows"))}
    if "target" in changes:
        chosen = {name: chosen[name] for name in chosen if name not in ("task", "inputs", "window")}
    if "inputs" in changes:
        chosen = {name: chosen[name] for name in chosen if name not in _LISTS.values()}
    if "task" in changes:
        chosen.pop("window", None)
    reading = Reading(**{name: v for name, v in (chosen | changes).items() if v is not None})
    _take_up(workspace, replace(source, reading=reading))


def change_rows(workspace: Workspace, rows: str, keep: bool) -> None:
    """Take rows back as data, or leave them out."""
    reading = _source(workspace).reading
    named = set(lines_in(Reading(keep_rows=rows).keep_rows or "").tolist())
    if not named:
        raise InputError("data.name_rows")
    kept, skipped = (
        {*lines_in(r or "").tolist()} - named for r in (reading.keep_rows, reading.skip_rows)
    )
    (kept if keep else skipped).update(named)
    read_otherwise(workspace, keep_rows=spans(kept) or None, skip_rows=spans(skipped) or None)
    data, table = workspace.experiment.data, readout(workspace).table
    if keep and table and data.sheet_rows and not workspace.entry.draft:
        lacking = named.intersection(table.lines.tolist()) - {*lines_in(data.sheet_rows).tolist()}
        if lacking:
            workspace.messages.append(Message("data.still_incomplete", lines=spans(lacking)))


def change_role(workspace: Workspace, name: str, role: str) -> None:
    """The other columns keep theirs. If this one was the only target, that is a question again."""
    found = readout(workspace)
    source, roles = found.source, found.roles
    assert roles
    chosen = dict(source.reading.chosen) | {"id_column": roles.ids, "target": roles.targets}
    for key in ("target", "inputs", *_LISTS.values()):
        if key in chosen:
            chosen[key] = tuple(other for other in chosen[key] if other != name)
    if role == "target":
        chosen |= {"target": (name,)}
    else:
        key = "inputs" if role == "input" and "inputs" in chosen else _LISTS[role]
        chosen[key] = (*chosen.get(key, ()), name)
    if chosen["target"] != roles.targets or (role == "input" and roles.task == "series"):
        chosen = {key: value for key, value in chosen.items() if key not in ("task", "window")}
    _take_up(workspace, replace(source, reading=Reading(**chosen)))


def hold_out(workspace: Workspace, file: Upload | None = None, /, **holdout: object) -> None:
    """Choose the test rows, in place of any earlier choice. With none, they are a share again."""
    data = workspace.experiment.data
    source = workspace.entry.source or Source("", as_it_is(data), data=data)
    if source.data and source.data.test_rows:
        source = replace(source, data=replace(source.data, test_rows=""))
    source = replace(source, holdout=Holdout(**holdout), test_file=file)
    workspace.check_room(file.content if file else None)
    _use(workspace, source, _dataset(_read(workspace, source), source))


def bring_test_file(workspace: Workspace, file: Upload) -> None:
    """Of a workbook, the first sheet that will do. It may be the one that the table came in."""
    found = readout(workspace)
    in_use = found.grid.sheet if found.grid and found.source.content == file.content else None
    first, *others = [sheet for sheet in sheets_of(file) if sheet != in_use] or [""]
    try:
        hold_out(workspace, file, **({"test_sheet": first} if first else {}))
    except InputError:
        for sheet in others[:MOST_SHEETS_TRIED]:
            with suppress(InputError):
                return hold_out(workspace, file, test_sheet=sheet)
        raise


def sheets_of(file: Upload) -> tuple[str, ...]:
    light = len(file.content) < LIGHT_BYTES
    return apart("reading", ("sheets", file), lambda: read_grid(file.content).sheets, light)


def _dataset(found: Readout, source: Source) -> Dataset:
    given = *_reading_of(source), source.holdout, source.test_file
    return apart("reading", given, partial(_made, found, source), _is_light(source))


def _made(found: Readout, source: Source) -> Dataset:
    if source.data and source.reading == as_it_is(source.data):
        data = source.data
    else:
        assert found.table and found.roles
        data = make_dataset(found.table, found.roles)
        data = split_alike(source.data, data) if source.data else data
    second = partial(read_grid, source.test_file.content) if source.test_file else None
    return held_out(data, source.holdout, second, source.reading).compacted()


def _take_up(workspace: Workspace, source: Source) -> None:
    """If it does not read well, it waits as a draft and the experiment stays as it was."""
    workspace.check_room(source.content)
    entry, found = workspace.entry, _read(workspace, source)
    problem = found.problem
    if found.asks:
        problem = Message("data.what_to_predict")
    elif found.table and found.roles:
        try:
            _use(workspace, source, _dataset(found, source))
        except InputError as error:
            problem = error.message
    entry.draft = Draft(source, problem) if problem else None
    _keep_at_hand(workspace, found)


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
        last.source = source  # its test rows may be others
        return last
    found, sheet = Readout(source), source.reading.sheet
    if last and _same_table(last.source, source) and last.source.reading.sheet == sheet:
        found.grid = last.grid
        found.folded = last.folded if _same_cells(last.source, source) else None
    light = source.data is not None or _is_light(source)
    found = apart("reading", _reading_of(source), partial(_read_on, found), light)
    found.source = source  # and not the other process's copy
    return found


def _reading_of(source: Source) -> tuple[object, ...]:
    return source.content, source.data and whole_identity(source.data), source.reading


def _is_light(source: Source) -> bool:
    size = len(source.content or b"") + len(source.test_file.content if source.test_file else b"")
    return size < LIGHT_BYTES and (not source.data or source.data.numbers < LIGHT_NUMBERS)


def _read_on(found: Readout) -> Readout:
    source, reading = found.source, found.source.reading
    try:
        if source.data:
            found.table = table_of(source.data)
        else:
            found.grid = found.grid or read_grid(source.content or b"", reading.sheet)
            found.table = found.folded = found.folded or guess_table(found.grid, reading)
            found.table = unfolded(found.folded, periods_across(found.folded, reading))
        found.roles = guess_roles(found.table, reading)
    except InputError as error:
        found.problem = error.message
    return found


def _same_cells(one: Source, other: Source) -> bool:
    alike = (getattr(one.reading, name) == getattr(other.reading, name) for name in FILE_CHOICES)
    return _same_table(one, other) and all(alike)
