"""Streamlit's widgets, each bound to a value in the workspace. Pages use no others."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from bpviz.data.dataset import distinct_names
from bpviz.errors import InputError
from bpviz.export.csv_json import for_excel
from bpviz.jobs.calls import Call, prepare
from bpviz.ui.binding import Held, bind, item, listen, plain_name, pressed
from bpviz.ui.internals.server import take_uploads
from bpviz.ui.messages import as_text, noted_if_failed, show_error
from bpviz.ui.session import Download, session, workspace
from bpviz.workspace.entries import Entry
from bpviz.workspace.forms import Upload
from bpviz.workspace.identity import new_id
from bpviz.workspace.loading import load_ahead

T = TypeVar("T")


def select(label: str, options: Mapping[T, str], held: Held[Any], **more: Any) -> T:
    """A value that is no longer among the options shows as the first of them."""
    value, labels, shown, bound = _one_of(options, held, "placeholder" in more)
    st.selectbox(label, labels, labels.index(shown) if shown else None, **bound, **more)
    return value


def segments(label: str, options: Mapping[T, str], held: Held[Any], **more: Any) -> T:
    """A row of buttons, one of which is down."""
    value, labels, shown, bound = _one_of(options, held, False)
    more = {"label_visibility": "collapsed", **more}
    st.segmented_control(label, labels, default=shown, required=True, **bound, **more)
    return value


def radio(label: str, options: Mapping[T, str], held: Held[Any], **more: Any) -> None:
    _, labels, shown, bound = _one_of(options, held, True)
    st.radio(label, labels, labels.index(shown) if shown else None, **bound, **more)


def slider(
    label: str, stops: Sequence[float], written: Callable[[float], str], held: Held[Any]
) -> None:
    """A select slider, because a plain one cannot write 0,2. A typed value becomes a stop too."""
    # It stays one after the slider has left it, so that the stops do not shift under a drag.
    typed = session().worked_out(f"stop of {held.name}", held.owner, list[float])
    typed[:] = typed if held.value in stops else [held.value]
    options = {stop: written(stop) for stop in sorted({*stops, *typed})}
    _, labels, shown, bound = _one_of(options, held, False)
    st.select_slider(label, labels, shown, **bound)


def pick(
    label: str,
    options: Mapping[T, str],
    name: str,
    default: T,
    of: Entry | None = None,
    **more: Any,
) -> T:
    """A select box for what a chart or table shows, `of` the entry in use unless told."""
    by_text = {str(option): option for option in options}
    held = item("pick", (of or workspace().entry).picks, name, str(default))
    held = held if held.value in by_text else held._replace(value=str(default))
    return by_text[select(label, dict(zip(by_text, options.values(), strict=True)), held, **more)]


def several(label: str, options: Mapping[T, str], held: Held[Any], **more: Any) -> list[T]:
    labels = _labels(options)
    values = {text: option for option, text in labels.items()}
    chosen = [value for value in held.value if value in options]
    shown = [labels[value] for value in chosen]

    def keep(texts: list[str]) -> None:
        held.keep([values[text] for text in texts if text in values])

    bound = bind(Held(held.name, shown, keep, held.owner), list(labels.items()))
    st.multiselect(label, list(values), shown, **bound, **more)
    return chosen


def text(label: str, held: Held[str], *, lines: bool = False, **more: Any) -> str:
    place = workspace().current, plain_name(held.name)
    if (
        unsent := session().unsent.pop(place, None)
    ) is not None:  # a reload came before it was left
        with noted_if_failed(workspace()):
            held.keep(unsent)
            held = held._replace(value=unsent)
    box: Callable[..., object] = st.text_area if lines else st.text_input
    box(label, held.value, **bind(held), **more)
    return held.value


def text_grid(
    title: str, columns: str, held: Held[list[list[str]]], **more: Any
) -> list[list[str]]:
    """The cells are text: in a column of whole numbers, Streamlit would turn 0.75 into 75."""
    import pandas as pd  # slow to import, and the first page does not need it

    state = session()
    # The browser sends its edits of the rows that it was first given, and loses them off the page.
    known: Any = state.bindings.get(held.name)
    if (
        known
        and known.key in st.session_state
        and known.owner is held.owner
        and known.options[0] == title
    ):
        first = known.options[1]
    else:
        first = held.value
        state.bindings.pop(held.name, None)
    rows = [(row + [""] * len(columns))[: len(columns)] for row in first]

    def keep(edits: dict[str, Any]) -> None:
        def edited(row: list[str], cells: Mapping[str, object]) -> list[str]:
            return [str(cells.get(name, old) or "") for name, old in zip(columns, row, strict=True)]

        changes, gone = edits["edited_rows"], edits["deleted_rows"]
        old = [edited(row, changes.get(n, {})) for n, row in enumerate(rows) if n not in gone]
        held.keep(old + [edited([""] * len(columns), cells) for cells in edits["added_rows"]])

    st.data_editor(
        pd.DataFrame(rows, columns=list(columns), dtype=object),
        column_config={name: st.column_config.TextColumn(width=60) for name in columns},
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        alt=title,
        **listen(held.name, held.owner, (title, first), keep),
        **more,
    )
    return held.value


def whole_number(label: str, low: int, high: int, held: Held[int], **more: Any) -> int:
    value = min(max(held.value, low), high)
    st.number_input(
        label, low, high, value, **bind(held._replace(value=value), (low, high)), **more
    )
    return value


def switch(label: str, held: Held[bool], *, box: bool = False, **more: Any) -> bool:
    (st.checkbox if box else st.toggle)(label, held.value, **bind(held), **more)
    return held.value


def fold(label: str, folds: MutableMapping[str, bool], name: str) -> Any:
    """An expander, or None while it is shut: what it would hold need not be made."""
    held = item("fold", folds, name, False)
    expander = st.expander(label, held.value, **bind(held, label))
    return expander if held.value else None


def menu(label: str, name: str, **more: Any) -> Any:
    """A popover, or None while it is shut."""
    held = item("menu", _open_menus(), name, False)
    popover = st.popover(label, **bind(held), **more)
    return popover if held.value else None


def shut_menus() -> None:
    _open_menus().clear()


def selection(name: str, owner: object, occasion: object, hear: Callable[[Any], object]) -> Any:
    """The `key` and `on_select` of a chart or table. Another `occasion` clears its selection."""
    bound = listen(name, owner, occasion, lambda sent: hear(sent.selection))
    return {"key": bound["key"], "on_select": bound["on_change"]}


def button(label: str, key: str, **more: Any) -> bool:
    """True once after a press. By then, all that was typed before it has been taken in."""
    st.button(label, **pressed(key), **more)
    presses = session().pressed
    was_pressed = key in presses
    presses.discard(key)
    return was_pressed


def action(label: str, key: str, act: Callable[[], object], **more: Any) -> None:
    """A button that changes the workspace, after which the page is drawn again."""
    work = workspace()
    if button(label, key, **more):
        with noted_if_failed(work):
            session().attempt(act)
        st.rerun()


def sure_action(
    label: str, sure: str, key: str, act: Callable[[], object], question: str = "", **more: Any
) -> None:
    """An `action` that takes work away, and so asks first."""
    if asking := menu(label, key, **more):

        def done() -> None:
            shut_menus()
            act()

        with asking:
            if question:
                st.markdown(as_text(question))
            action(sure, f"{key}_sure", done)


def download(
    label: str,
    name: str,
    mime: str,
    make: Callable[[], bytes | str],
    light: bool = False,
    **more: Any,
) -> None:
    """Streamlit's own button would give the file as it was before the last box was left."""
    key = more.pop("key", plain_name(f"download_{name}"))
    if not light:
        expect_heavy_work()
    if button(label, key, **{"icon": ":material/download:", **more}):
        offer(key, name, mime, make, light)


def offer(
    key: str, name: str, mime: str, make: Callable[[], bytes | str], light: bool = False
) -> None:
    """Have the browser fetch a file, for the button `key`.

    Unless it is `light`, and so made in a moment, `make` is copied to another process with all
    that it refers to. It should refer to no session and no workspace.
    """
    lang = workspace().view.lang

    def as_spreadsheet() -> bytes:
        content = make()
        return for_excel(content.encode() if isinstance(content, str) else content, lang)

    downloads = session().downloads
    for earlier, download in list(downloads.items()):
        if (download.button, download.name) == (key, name):  # pressed twice
            download.call.stop()
            downloads.pop(earlier, None)
    call = Call(as_spreadsheet if mime == "text/csv" else make, light)
    downloads[new_id()] = Download(key, name, mime, call)


def expect_heavy_work() -> None:
    prepare(load_ahead)


def uploader(
    label: str, name: str, take: Callable[[list[Upload]], object], most_bytes: int, **more: Any
) -> None:
    """It hands its files to `take` and is empty again, so it never shows a file that is unused."""
    state = session()

    def arrived(sent: object) -> None:
        state.bindings.pop(name)
        state.refusals.pop(name, None)
        try:
            if uploads := take_uploads(sent):
                state.attempt(partial(take, uploads))
        except InputError as error:
            state.refusals[name] = error.message

    expect_heavy_work()
    nothing: list[object] | None = [] if more.get("accept_multiple_files") else None
    bound = bind(Held(name, nothing, arrived))
    st.file_uploader(label, max_upload_size=most_bytes // 10**6, **bound, **more)
    if refusal := state.refusals.get(name):
        show_error(refusal)


def _open_menus() -> dict[str, bool]:
    """Another page or entry starts with all of them shut."""
    state = session()
    return state.worked_out("menus", (state.page, state.workspace.current), dict[str, bool])


def _one_of(
    options: Mapping[T, str], held: Held[Any], may_be_empty: bool
) -> tuple[T, list[str], str | None, dict[str, Any]]:
    """The value, the labels, the value's label, and the widget's binding."""
    labels = _labels(options)
    values = {text: option for option, text in labels.items()}
    value = held.value if held.value in options or may_be_empty else next(iter(options))

    def keep(label: str | None) -> None:
        if label in values:
            held.keep(values[label])

    shown = labels.get(value)
    bound = bind(Held(held.name, shown, keep, held.owner), list(labels.items()))
    return value, list(values), shown, bound


def _labels(options: Mapping[T, str]) -> dict[T, str]:
    """Two options with one label would be one option to Streamlit."""
    return dict(zip(options, distinct_names(options.values()), strict=True))
