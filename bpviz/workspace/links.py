"""The workspace's address, and what an address that is opened does to a workspace."""

from collections.abc import Mapping

from bpviz.engine.plan import loosened
from bpviz.errors import quoted
from bpviz.explain.view import View
from bpviz.lessons import lesson_names
from bpviz.locales import Message
from bpviz.player.address import Moment, own_fields, read_address, write_address
from bpviz.practice.homework import is_homework
from bpviz.sources.examples import example_with
from bpviz.sources.link import IN_A_FILE, query
from bpviz.workspace.entries import Entry
from bpviz.workspace.workspace import Workspace


def address(workspace: Workspace, with_lesson: bool = False) -> tuple[str, bool]:
    """The query, and whether the experiment fits in it. If not, it names its entry in this tab."""
    entry = workspace.entry
    moment = Moment(
        entry.experiment, entry.position, workspace.linked_view, entry.look, entry.stopped
    )
    link, fits = write_address(moment)
    more = {} if fits else {"entry": entry.id}
    if with_lesson:
        more["lesson"] = workspace.lesson.name or lesson_names()[0]
    return f"{link}&{query(more)}" if more else link, fits


def follow(workspace: Workspace, link: Mapping[str, str]) -> None:
    """The link's experiment comes into use, beside what was there. Its faults become messages."""
    fields = own_fields(link)
    lesson, wanted = fields.pop("lesson", None), fields.pop("entry", None)
    moment, problems = read_address(fields)
    workspace.choose_view(moment.view)
    if wanted in workspace.entries and fields.get("data") == IN_A_FILE:
        workspace.select(wanted)
        problems = []
    elif fields.keys() - View.fields.keys() and fields.get("data") != IN_A_FILE:
        _open(workspace, moment)
    elif not workspace.entries:
        workspace.select("iris")
    if lesson in lesson_names():
        workspace.lesson.name = lesson
    elif lesson is not None:
        problems.append(Message("workspace.no_lesson", name=quoted(lesson)))
    workspace.messages = problems


def _open(workspace: Workspace, moment: Moment) -> None:
    new = Entry(loosened(moment.experiment), moment.stopped, origin="link")
    same = [
        entry.id
        for entry in workspace.entries.values()
        if entry.linked_identity == new.linked_identity
    ]
    example = example_with(new.experiment)
    built_in = (new.experiment.data.name or "").partition(":")[0] or example
    if built_in and built_in not in workspace.entries and not new.experiment.data.test_rows:
        new.origin, new.id = "built_in", built_in
    if not same:
        workspace.entries[new.id] = new  # never refused for room: a link holds little
    workspace.select(workspace.current if workspace.current in same else (same or [new.id])[0])
    workspace.jump(moment.position)
    workspace.entry.look = moment.look
    if is_homework(new.experiment) and not example:
        practice = workspace.practice
        practice.part, practice.homework, practice.typing = "homework", workspace.current, None
