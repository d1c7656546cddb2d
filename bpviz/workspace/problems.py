"""Practice in the workspace: each problem has its own answers, and one problem is the homework."""

from copy import deepcopy

from bpviz.algebra.tree import Quantity
from bpviz.engine.plan import Plan
from bpviz.explain.steps import parse_quantity
from bpviz.player.position import Position
from bpviz.practice.classroom import check_class_size
from bpviz.practice.exercises import Exercise, own_exercise
from bpviz.practice.homework import is_homework, read_homework, shown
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
    return own or (
        in_use if in_use.origin != "exercise" and is_homework(in_use.experiment) else None
    )


def typed_over(workspace: Workspace) -> Plan | None:
    """The problem that the form shows: the one in use, unless a new one is being typed."""
    return None if workspace.practice.typing == NEW else workspace.plan


def draft(workspace: Workspace) -> dict[str, str]:
    """What was typed in the form."""
    name = workspace.current if typed_over(workspace) else NEW
    return workspace.practice.drafts.setdefault(name, {})


def change_problem(workspace: Workspace, entry: Entry) -> None:
    workspace.select(entry.id)
    workspace.practice.typing = entry.id


def new_problem(workspace: Workspace) -> None:
    workspace.practice.typing = NEW


def use_draft(workspace: Workspace, by_hand: bool = True) -> None:
    """A new problem starts without answers, and a corrected one keeps them.

    A homework is corrected in place on Practice. Any other problem stays, beside the new one.
    """
    practice, view, over = workspace.practice, workspace.view, typed_over(workspace)
    old, typed = workspace.entry, draft(workspace)
    experiment = read_homework(
        shown(typed, over, view.lang), view, old.experiment if over else None
    )
    if by_hand:
        own_exercise(experiment)  # refuses one that is too large
    earlier = identity(old.experiment) if over else None
    if identity(experiment) != earlier:
        if over and by_hand and old.origin == "homework":
            workspace.edit(experiment)
            workspace.jump(Position())
        else:
            workspace.open_typed(experiment, "homework" if by_hand else "typed")
        copy_answers(workspace, earlier, workspace.entry)
    del practice.drafts[old.id if over else NEW]
    practice.typing = None
    if by_hand:
        practice.homework = workspace.current


def add_sheets(workspace: Workspace, uploads: list[Upload]) -> None:
    """A sheet that is sent twice is there once."""
    sheets = list(dict.fromkeys([*workspace.classroom.sheets, *uploads]))
    check_class_size(len(sheets))
    workspace.check_room(*(sheet.content for sheet in sheets))
    workspace.classroom.sheets = sheets


def _is_answered(workspace: Workspace, name: str | None) -> bool:
    attempts = workspace.practice.attempts.get(name or "", {}).values()
    return any(text.strip() for work in attempts for text in work.texts.values())
