"""The workspace: a list of experiments, one of them in use, and each page's own work."""

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from bpviz.data.dataset import Dataset
from bpviz.engine.plan import Experiment, Plan, make_plan, resolve
from bpviz.engine.train import as_experiment
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.insight.comparison import MOST_PINS
from bpviz.locales import Message
from bpviz.player.position import Position
from bpviz.practice.homework import is_homework
from bpviz.sources import load
from bpviz.sources.link import Problems, as_much_as_fits
from bpviz.studies.outcomes import Trial
from bpviz.workspace import forms
from bpviz.workspace.bench import Bench
from bpviz.workspace.entries import Entry, Origin, Trainee
from bpviz.workspace.identity import new_id

MOST_BYTES = 200_000_000  # of tables and files; the largest table with its file takes 130 MB
SERVER_BYTES = 400_000_000  # that all workspaces may hold, with their runs
ALWAYS_LET_IN = 1_000_000
_OWN_PROBLEMS = ("homework", "typed", "link", "file")
HELD: WeakKeyDictionary["Workspace", int] = WeakKeyDictionary()  # bytes, as last counted


@dataclass(eq=False)
class Workspace:
    """A method that raises InputError has changed nothing."""

    entries: dict[str, Entry] = field(default_factory=dict)  # by id
    current: str = ""
    previous: str | None = None
    view: View = field(default_factory=View)
    lang_is_guessed: bool = False  # it is the browser's, and nobody has chosen one
    pins: dict[int, Trainee] = field(default_factory=dict)  # by colour, from 1
    paper: Bench | None = None
    folds: dict[str, bool] = field(default_factory=dict)  # the sidebar's groups that are open
    export: forms.ExportForm = field(default_factory=forms.ExportForm)
    curve: forms.CurveForm = field(default_factory=forms.CurveForm)
    study: forms.StudyForm = field(default_factory=forms.StudyForm)
    data: forms.DataForm = field(default_factory=forms.DataForm)
    practice: forms.PracticeForm = field(default_factory=forms.PracticeForm)
    code: forms.CodeForm = field(default_factory=forms.CodeForm)
    classroom: forms.ClassForm = field(default_factory=forms.ClassForm)
    lesson: forms.LessonForm = field(default_factory=forms.LessonForm)
    # Not saved.
    messages: list[Message] = field(default_factory=list, init=False)  # about the last action
    jump_id: str = field(default_factory=new_id, init=False)  # new when the player has to move
    _plan: Plan | None = field(default=None, init=False)

    @property
    def entry(self) -> Entry:
        return self.entries[self.current]

    @property
    def experiment(self) -> Experiment:
        return self.entry.experiment

    @property
    def linked_view(self) -> View:
        """A link carries a language only if one was chosen."""
        return self.view.only(View.fields.keys() - ["lang"] * self.lang_is_guessed)

    def choose_view(self, chosen: View) -> None:
        self.view |= chosen
        self.lang_is_guessed &= "lang" not in chosen.chosen

    @property
    def plan(self) -> Plan:
        if self._plan is None or self._plan.experiment is not self.experiment:
            self._plan = make_plan(self.experiment)
        return self._plan

    def open(self, new: Entry, position: Position | None = None) -> Entry:
        """Add an entry beside the others and use it. If it is there already, use that one."""

        def marks(entry: Entry) -> object:
            return entry.origin, entry.name, entry.trial_of, entry.identity, entry.source

        entry = next((old for old in self.entries.values() if marks(old) == marks(new)), new)
        if entry is new:
            self.check_room(new.experiment.data, new.source.content if new.source else None)
            self._plan = make_plan(new.experiment)
            self.entries[new.id] = new
        self.select(entry.id)
        if position:
            self.jump(position)
        return entry

    def open_typed(self, experiment: Experiment, origin: Origin = "typed") -> None:
        """Typed weights or patterns. The experiment that they were typed over stays as it was."""
        old = self.entry
        source = old.source if experiment.data is old.experiment.data else None
        self.open(Entry(experiment, origin=origin, source=source), Position())

    def open_trial(self, bench: Bench, trial: Trial) -> None:
        parent = next((entry for entry in self.entries.values() if entry.study is bench), None)
        new = Entry(trial.experiment, origin="trial", name=str(trial.number))
        new.trial_of = parent.id if parent else None
        self.open(new, Position())

    def select(self, name: str) -> None:
        """Use an entry, or a built-in set or example that has none yet."""
        self.messages = []
        if name not in self.entries:
            self.entries[name] = Entry(self._built_in(name), origin="built_in", id=name)
        if name != self.current:
            self.previous = self.current if self.current in self.entries else None
            self.current, self.jump_id = name, new_id()
            self.practice.typing = None  # the form follows; what was typed in it is kept
        if self.entry.origin in _OWN_PROBLEMS and is_homework(self.experiment):
            self.practice.homework = name

    def remove(self) -> None:
        """Take the entry in use off the list. A built-in one starts afresh instead."""
        gone, back = self.entry, self.previous
        del self.entries[gone.id]
        self.practice.drafts.pop(gone.id, None)
        for entry in self.entries.values():
            entry.trial_of = None if entry.trial_of == gone.id else entry.trial_of
        self.current = ""
        if gone.origin == "built_in":
            self.select(gone.id)
            self.previous = back
        else:
            self.select(back or next(reversed(self.entries), "iris"))

    def edit(self, experiment: Experiment) -> None:
        """Change the experiment in use, and keep the position."""
        self.check_room(experiment.data)
        self._plan, self.messages = self.entry.edit(experiment), []

    def change(self, /, **settings: object) -> None:
        self.edit(self.experiment.with_settings(**settings))

    def choose_optimizer(self, name: str) -> None:
        """Earlier choices stay. One that it cannot work with gives way, and a message says so."""
        wanted = self.experiment.with_settings(optimizer=name)
        chosen, defaults = wanted.settings.chosen, wanted.settings.update_rule.defaults
        rivals = {key: value for key, value in chosen.items() if key in (*defaults, "l2")}
        bare = replace(wanted, settings=wanted.settings.only(chosen.keys() - rivals))
        problems = Problems("workspace.gave_way")
        self.edit(as_much_as_fits(bare, rivals, problems) or wanted)
        self.messages = problems.messages

    def jump(self, position: Position) -> None:
        self.entry.move(position)
        self.jump_id = new_id()

    def can_pin(self) -> bool:
        pinned = [pin.identity for pin in self.pins.values()]
        return len(pinned) < MOST_PINS and self.entry.identity not in pinned

    def pin(self) -> None:
        if self.can_pin():
            colour = min(set(range(1, MOST_PINS + 1)) - self.pins.keys())
            self.pins[colour] = Trainee(self.experiment, self.entry.stopped)

    def studied(self) -> tuple[Entry, Experiment]:
        """The entry that the Experiments page shows the study of, and what Run would study.

        A look at one of a study's trials does not make that trial the ground of the next study.
        """
        parent = self.entries.get(self.entry.trial_of or "")
        if parent and parent.study and parent.study.experiment:
            return parent, parent.study.experiment
        return self.entry, self.experiment

    def check_room(self, *new: Dataset | bytes | None) -> None:
        held = {id(thing): thing for thing in self._large_things()}
        added = {id(thing): thing for thing in new if thing and id(thing) not in held}
        if added and sum(map(_size, (held | added).values())) > MOST_BYTES:
            raise InputError("workspace.full", megabytes=MOST_BYTES // 10**6)
        more = sum(map(_size, added.values()))
        if more > ALWAYS_LET_IN and more + _held_by_all() > SERVER_BYTES:
            raise InputError("jobs.full")

    @property
    def nbytes(self) -> int:
        return sum({id(thing): _size(thing) for thing in self._large_things()}.values())

    def _large_things(self) -> list[Dataset | bytes | None]:
        things: list[Dataset | bytes | None] = [pin.experiment.data for pin in self.pins.values()]
        uploads = [self.practice.answer_file, *self.classroom.sheets]
        for entry in self.entries.values():
            experiments = entry.experiment, entry.study and entry.study.experiment
            things += [experiment.data for experiment in experiments if experiment]
            sources = entry.source, entry.draft and entry.draft.source
            things += [source.content or source.data for source in sources if source]
            uploads += [entry.prediction.file, entry.source.test_file if entry.source else None]
        return things + [upload.content for upload in uploads if upload]

    def _built_in(self, name: str) -> Experiment:
        """It brings its own defaults. What the user changed on another set goes along."""
        new = as_experiment(load(name))
        old = self.experiment if self.current in self.entries else new
        if not (old.data.name and new.data.name):
            return new
        optimizer = old.settings.only(["optimizer"])
        usual = resolve(Experiment(old.data, optimizer)).as_dict()
        changed = {k: v for k, v in old.settings.chosen.items() if v != usual.get(k)}
        changed = {**optimizer.chosen, **changed}
        return as_much_as_fits(new, changed, Problems("workspace.left", self.messages)) or new


def _held_by_all() -> int:
    """Other visitors come meanwhile, and only `keyrefs` copies the dictionary in one step."""
    return sum(HELD.get(work, 0) for known in HELD.keyrefs() if (work := known()))


def _size(thing: Dataset | bytes | None) -> int:
    if isinstance(thing, Dataset):
        return thing.inputs.nbytes + thing.targets.nbytes
    return len(thing or b"")
