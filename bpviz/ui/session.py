"""One tab's visit: its workspace, and what the server needs only while the tab is connected."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from bpviz.explain.view import View
from bpviz.jobs.calls import CALLS, Call, Unfinished, apart
from bpviz.jobs.visitors import VISITOR, Visitor
from bpviz.locales import Message, say
from bpviz.workspace.links import follow
from bpviz.workspace.runs import Runs
from bpviz.workspace.saving import Saver
from bpviz.workspace.workspace import Workspace

T = TypeVar("T")


@dataclass(eq=False)
class Binding:
    """What a widget on the page stands for. See `bpviz.ui.binding`."""

    key: str
    owner: object
    options: object
    shown: object  # the value that the browser has, as far as we know
    hear: Callable[[Any], object]
    in_fragment: bool = False
    spoke: bool = False  # it has sent a value since it was last drawn


class Download(NamedTuple):
    button: str  # the key of the one that asked for it
    name: str
    mime: str
    call: Call[bytes | str]


class Errand(NamedTuple):
    """A widget's change that waits for heavy work. See `bpviz.ui.waiting`."""

    act: Callable[[], object]
    unfinished: Unfinished
    entry: str  # the one that was in use


@dataclass(eq=False)
class Session:
    workspace: Workspace
    link: dict[str, str]  # the address that it arrived with
    id: str = field(default_factory=secrets.token_hex)  # a secret between the server and the tab
    runs: Runs = field(default_factory=Runs)
    page: str = ""
    has_dialog: bool = False
    drawn: object = None  # what the whole page was last drawn for
    seen: list[Message] = field(default_factory=list)  # the messages that this page has shown
    # Widgets.
    bindings: dict[str, Binding] = field(default_factory=dict)  # by name
    pressed: set[str] = field(default_factory=set)  # buttons whose turn has not come yet
    unsent: dict[tuple[str, str], str] = field(
        default_factory=dict
    )  # by entry and box, at a reload
    refusals: dict[str, Message] = field(default_factory=dict)  # of files, by uploader
    # Heavy work.
    visitor: Visitor = field(default_factory=Visitor)
    calls: list[tuple[object, Call[Any]]] = field(default_factory=list)  # until the page is whole
    errands: list[Errand] = field(default_factory=list)
    waits: bool = False  # its page shows a bar
    # The browser's copy of the workspace.
    saver: Saver = field(default_factory=Saver)
    inbox: dict[str, bytes] = field(default_factory=dict)
    greeting: str = ""  # the tab's word that it has handed over what it kept, or has nothing
    greeted: bool = False  # and that has been dealt with
    can_keep: bool = True
    may_rest: tuple[float, str] | None = None  # the time and index of the report that offered it
    rests_at: float | None = None  # that of the report that the idle tab has kept
    downloads: dict[str, Download] = field(default_factory=dict)  # by id, until they are fetched
    _worked_out: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def turn_to(self, page: str) -> None:
        """What the last page has said is not said again."""
        if page != self.page:
            work = self.workspace
            work.messages = [message for message in work.messages if message not in self.seen]
            self.refusals.clear()
        self.page, self.has_dialog = page, False

    def take_over(self, left: "Session") -> None:
        """Swap workspaces, and the work under way, with the session of a page that is gone."""
        for name in ("workspace", "saver", "runs", "visitor", "calls", "errands", "downloads"):
            vars(self)[name], vars(left)[name] = vars(left)[name], vars(self)[name]
        left.waits = False

    def attempt(self, act: Callable[[], object]) -> None:
        """Make a change now or, if it needs heavy work, when the page has waited for that."""
        try:
            act()
        except Unfinished as unfinished:
            self.errands.append(
                Errand(act, unfinished.with_traceback(None), self.workspace.current)
            )

    def worked_out(self, name: str, given: object, work: Callable[[], T]) -> T:
        """The result of `work`, which is done again only when `given` is another."""
        if name not in self._worked_out or self._worked_out[name][0] != given:
            self._worked_out[name] = given, work()
        result: T = self._worked_out[name][1]
        return result

    def worked_apart(self, doing: str, given: object, work: Callable[[], T], light: bool) -> T:
        """The same for work that may be heavy, as `bpviz.jobs.calls.apart` does it."""
        return self.worked_out(doing, given, partial(apart, doing, given, work, light))


SESSIONS: WeakValueDictionary[str, Session] = WeakValueDictionary()


def session() -> Session:
    """The address is read once, when the visitor arrives. From then on it is only written."""
    found: Session = st.session_state.get("bpviz") or _new_session()
    VISITOR.set(found.visitor)
    CALLS.set(found.calls)
    return found


def _new_session() -> Session:
    new = Session(Workspace(), st.query_params.to_dict())
    if (st.context.locale or "").startswith("id"):
        new.workspace.view, new.workspace.lang_is_guessed = View(lang="id"), True
    follow(new.workspace, new.link)
    st.session_state["bpviz"] = SESSIONS[new.id] = new
    return new


def forget_session() -> None:
    SESSIONS.pop(st.session_state.pop("bpviz").id, None)


def workspace() -> Workspace:
    return session().workspace


def t(key: str, /, **values: object) -> str:
    """A sentence in the visitor's language."""
    return say(key, workspace().view.lang, **values)
