"""The sidebar's controls for how the steps are told. None of them changes a run."""

from collections.abc import Callable

import streamlit as st

from bpviz.explain.view import View
from bpviz.locales import LANGUAGES
from bpviz.locales.numbers import MAX_DECIMALS
from bpviz.ui.state import session, t
from bpviz.ui.widgets import bound


def language() -> None:
    state = session()
    st.segmented_control(
        t("settings.label.lang"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound("lang", state.view.lang, _view_setter("lang")),
    )


def telling() -> None:
    view = session().view
    st.segmented_control(
        t("settings.label.notation"),
        View.notation.options,
        format_func=str.title,
        required=True,
        help=t("settings.help.notation"),
        width="stretch",
        **bound("notation", view.notation, _view_setter("notation")),
    )
    st.number_input(
        t("settings.label.decimals"),
        1,
        MAX_DECIMALS,
        **bound("decimals", view.decimals, _view_setter("decimals")),
    )
    st.toggle(
        t("export.calculator.switch"),
        help=t("export.calculator.help"),
        **bound("rounding", view.by_calculator, _set_calculator),
    )


def _set_calculator(on: bool) -> None:
    _view_setter("rounding")("calculator" if on else "display")


def _view_setter(name: str) -> Callable[[object], None]:
    def change(value: object) -> None:
        if value is not None:  # an emptied box goes back to what it held
            session().view = session().view.replace(**{name: value})

    return change
