"""Widgets that show a value held elsewhere and report changes, and text that stays text."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.ui.state import session

T = TypeVar("T")


def bound(key: str, value: T, on_change: Callable[[T], object]) -> dict[str, Any]:
    """The `key` and `on_change` for a widget that shows `value`.

    Streamlit forgets a widget's value on a page switch, so the session holds it instead. Options
    travel as their labels, so each language gets a widget of its own.
    """
    key = f"{key}_{session().view.lang}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def remembered(key: str, default: T) -> dict[str, Any]:
    """`bound`, for a choice that belongs to one page and should outlast a page switch."""
    kept = session().kept
    return bound(key, kept.setdefault(key, default), lambda value: kept.update({key: value}))


def choose(label: str, key: str, options: Mapping[T, str], default: T, **more: Any) -> T:
    """A remembered select box. If the options change under it, it goes back to `default`."""
    kept = session().kept
    if kept.get(key) not in options:
        kept[key] = default
    labels = distinct(options)
    st.selectbox(
        label, list(options), format_func=labels.__getitem__, **remembered(key, default), **more
    )
    chosen: T = kept[key]
    return chosen


def distinct(labels: Mapping[T, str]) -> dict[T, str]:
    """Two options with one label would be one option to Streamlit."""
    if len(set(labels.values())) == len(labels):
        return dict(labels)
    return {key: f"{n}. {label}" for n, (key, label) in enumerate(labels.items(), start=1)}


def show_error(message: Message) -> None:
    st.error(as_text(message.text(session().view.lang)), icon=":material/error:")


@contextmanager
def shown_if_refused() -> Iterator[None]:
    """Bad input ends the block, and its message stands where the block had got to."""
    try:
        yield
    except InputError as error:
        st.error(as_text(error.message.text(session().view.lang)))


def as_text(text: str) -> str:
    """For wherever Streamlit reads Markdown: no images, links, icons or formulas come of it."""
    # Addresses and :icons: are found even when escaped, so an invisible joiner breaks them up.
    text = re.sub(r"(:(?=\S)|@|www)", "\\1\u2060", text, flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
