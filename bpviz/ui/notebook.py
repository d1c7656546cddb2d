"""A copy of the Practice page's work in the browser's tab, so that a reload does not lose it.

A phone reloads the tab whenever its owner has spent a few minutes in the calculator.
"""

from contextlib import suppress
from itertools import islice
from typing import Any

import streamlit as st

from bpviz.explain.steps import parse_quantity, step_name
from bpviz.ui.components import component
from bpviz.ui.exercise import MOST_ATTEMPTS, Attempt, attempts
from bpviz.ui.homework import draft
from bpviz.ui.state import session

CHOICES = ("practice_part", "practice_level", "practice_number", "practice_pattern")
MOST_TEXTS, LONGEST_TEXT = 400, 60


def notebook() -> None:
    """Call it after the page's widgets, in the same fragment."""
    state = session()
    notes = {
        "choices": {key: state.kept[key] for key in CHOICES if key in state.kept},
        "draft": draft(),
        "attempts": {
            name: [work.phase, {step_name(line): text for line, text in work.texts.items()}]
            for name, work in attempts().items()
            if work.texts
        },
    }
    data = {"session": state.id, "notes": notes, "restored": "notebook_restored" in state.kept}
    component("notebook")(key="unseen_notebook", data=data, on_found_change=_hear)


def _hear() -> None:
    kept = session().kept
    if "notebook_restored" not in kept:
        kept["notebook_restored"] = True
        with suppress(AttributeError, KeyError, TypeError, ValueError):  # another version's notes
            _restore(st.session_state["unseen_notebook"]["found"])


def _restore(notes: Any) -> None:
    choices = notes["choices"]
    session().kept |= {key: choices[key] for key in CHOICES if type(choices.get(key)) in (str, int)}
    draft().update(_texts(notes["draft"]))
    for name, (phase, texts) in islice(notes["attempts"].items(), MOST_ATTEMPTS - 1):
        lines = {line: text for key, text in _texts(texts).items() if (line := parse_quantity(key))}
        attempts()[name] = Attempt(lines, phase=str(phase))


def _texts(sent: Any) -> dict[str, str]:
    return {key: str(text)[:LONGEST_TEXT] for key, text in islice(sent.items(), MOST_TEXTS)}
