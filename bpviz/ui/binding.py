"""The one way in which a widget is tied to a value that the workspace holds.

A browser sends every widget's value with every click, and sends an option as its label. So a
widget is good for one owner and one list of labels, and only while it alone changes its value.
Otherwise it gets a new key, and whatever the old one still sends is ignored.
"""

import re
from collections.abc import Callable, MutableMapping
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from bpviz.ui.messages import noted_if_failed
from bpviz.ui.session import Binding, session
from bpviz.workspace.identity import new_id

T = TypeVar("T")
K = TypeVar("K")

IN_FRAGMENT = ContextVar("IN_FRAGMENT", default=False)


class Held(NamedTuple, Generic[T]):
    """A value, and how to change it."""

    name: str  # no two widgets on a page share one
    value: T
    keep: Callable[[T], object]  # may raise InputError
    owner: object = None  # what the value belongs to


def attribute(owner: object, name: str, default: object = None) -> Held[Any]:
    """A form's field. While that is None, the widget shows `default`."""
    value, form = getattr(owner, name), type(owner).__name__.removesuffix("Form").lower()
    held = default if value is None else value
    return Held(f"{form}_{name}", held, partial(setattr, owner, name), owner)


def item(name: str, values: MutableMapping[K, T], key: K, default: T) -> Held[T]:
    return Held(f"{name}_{key}", values.get(key, default), partial(values.__setitem__, key), values)


def bind(held: Held[Any], options: object = None) -> dict[str, Any]:
    """The `key` and `on_change` of a widget whose own default is `held.value`."""
    state, name = session(), plain_name(held.name)
    binding = state.bindings.get(name)
    same = binding and binding.owner is held.owner and binding.options == options
    if not binding or not same or (binding.shown != held.value and not binding.spoke):
        binding = Binding(f"{name}--{new_id()}", held.owner, options, held.value, held.keep)
    elif binding.shown != held.value:  # its value was refused or tidied; it keeps the focus
        st.session_state[binding.key] = binding.shown = held.value
    binding.hear, binding.in_fragment, binding.spoke = held.keep, IN_FRAGMENT.get(), False
    state.bindings[name] = binding
    # Streamlit keeps every callback until the visitor leaves, so this one holds nothing large.
    return {"key": binding.key, "on_change": partial(_hear, name, binding.key)}


def listen(
    name: str, owner: object, options: object, hear: Callable[[Any], object]
) -> dict[str, Any]:
    """`bind`, for a widget that starts empty and cannot be given a value: a selection, or edits."""
    known = session().bindings.get(name)
    is_same = known and known.owner is owner and known.options == options
    return bind(Held(name, known.shown if known and is_same else None, hear, owner), options)


def pressed(key: str) -> dict[str, Any]:
    """The `key` and `on_click` of a button. The press waits until the page comes to the button."""
    return {"key": key, "on_click": partial(_press, key, IN_FRAGMENT.get())}


def plain_name(name: str) -> str:
    """As it will stand in the widget's CSS class, where the browser reads it."""
    return re.sub(r"[^A-Za-z0-9_]", lambda found: f"_{ord(found[0])}", name)


def _hear(name: str, key: str) -> None:
    state, value = session(), st.session_state[key]
    binding = state.bindings.get(name)
    if binding and binding.key == key and value != binding.shown:
        binding.shown, binding.spoke = value, True
        state.drawn = state.drawn if binding.in_fragment else None
        with noted_if_failed(state.workspace):
            state.attempt(partial(binding.hear, value))


def _press(key: str, in_fragment: bool) -> None:
    state = session()
    state.pressed.add(key)
    state.drawn = state.drawn if in_fragment else None
