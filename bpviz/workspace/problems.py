"""Practice in the workspace: each problem has its own answers, and one problem is the homework."""

from copy import deepcopy

from bpviz.algebra.tree import Quantity
from bpviz.engine.plan import make_plan
from bpviz.explain.steps import parse_quantity
from bpviz.player.position import Position
from bpviz.practice.classroom import check_class_size
from bpviz.practice.exercises import Exercise
from bpviz.practice.homework import is_homework, read_homework, write_homework
from bpviz.practice.marks import Mark
from bpviz.workspace.entries import Entry
from bpviz.workspace.forms import Attempt, Upload
from bpviz.workspace.identity import identity
from bpviz.workspace.workspace import Workspace

NEW = ""  # the draft of a problem that has no entry yet


def attempt(workspace: Workspace, exercise: Exercise) -> Attempt:
    attempts, name = workspace.practice.attempts, identity(exercise.experiment)
    if name not in attempts:  # those that were only looked at need not be kept
        for other in list(attempts):
            if all(work == Attempt() for work in attempts[other].values()):
                del attempts[other]
    return attempts.setdefault(name, {}).setdefault(exercise.pattern, Attempt())


def write_answer(work: Attempt, entry: Entry | None, line: str, text: str) -> None:
    work.texts[line] = text
    if entry:
        entry.answered = identity(entry.experiment)


def marks(workspace: Workspace, exercise: Exercise, notation: str) -> dict[Quantity, Mark]:
    """A pattern goes on from the student's answers to those before it."""
    by_pattern = {
        pattern: {line: text for name, text in work.texts.items() if (line := parse_quantity(name))}
        for pattern, work in workspace.practice.attempts.get(
            identity(exercise.experiment), {}
        ).items()
    }
    return exercise.mark(by_pattern.get(exercise.pattern, {}), notation, by_pattern)


def has_earlier_answers(workspace: Workspace, entry: Entry) -> bool:
    """Whether the entry has no answers as it is now, but had some before it was changed."""
    return _is_answered(workspace, entry.answered) and not _is_answered(
        workspace, identity(entry.experiment)
    )


def copy_answers(workspace: Workspace, earlier: str | None, entry: Entry) -> None:
    """The earlier problem keeps its own, and no answers are written over."""
    attempts, name = workspace.practice.attempts, identity(entry.experiment)
    if earlier and _is_answered(workspace, earlier) and not _is_answered(workspace, name):
        attempts[name], entry.answered = deepcopy(attempts[earlier]), name


def homework(workspace: Workspace) -> Entry | None:
    """The student's own problem, whatever the sidebar shows. Without one, a worked example."""
    own, in_use = workspace.entries.get(workspace.practice.homework or ""), workspace.entry
    if own and is_homework(own.experiment):
        return own
    return in_use if in_use.origin != "exercise" and is_homework(in_use.experiment) else None


def draft(workspace: Workspace) -> dict[str, str] | None:
    """The boxes of the problem that is being typed, or None if it is time for the answers."""
    practice = workspace.practice
    if practice.typing not in (NEW, *workspace.entries):
        if homework(workspace):
            return None
        practice.typing = NEW
    return practice.drafts.setdefault(practice.typing or NEW, {})


def change_problem(workspace: Workspace, entry: Entry) -> None:
    practice, lang = workspace.practice, workspace.view.lang
    practice.typing = entry.id
    practice.drafts[entry.id] = write_homework(make_plan(entry.experiment), lang)


def use_draft(workspace: Workspace) -> None:
    """A new problem starts without answers, and a corrected one keeps them."""
    experiment = read_homework(draft(workspace) or {}, workspace.view)
    practice = workspace.practice
    typed = practice.typing or NEW
    old = workspace.entries.get(typed)
    earlier = identity(old.experiment) if old else None
    if old and old.origin == "homework":
        workspace.select(old.id)
        workspace.edit(experiment)
        workspace.jump(Position())
    else:
        workspace.open(Entry(experiment, origin="homework"), Position())
    copy_answers(workspace, earlier, workspace.entry)
    del practice.drafts[typed]
    practice.typing, practice.homework = None, workspace.current


def add_sheets(workspace: Workspace, uploads: list[Upload]) -> None:
    """A sheet that is sent twice is there once."""
    sheets = list(dict.fromkeys([*workspace.classroom.sheets, *uploads]))
    check_class_size(len(sheets))
    workspace.check_room(*(sheet.content for sheet in sheets))
    workspace.classroom.sheets = sheets


def _is_answered(workspace: Workspace, name: str | None) -> bool:
    attempts = workspace.practice.attempts.get(name or "", {}).values()
    return any(text.strip() for work in attempts for text in work.texts.values())
