"""Check my code: a program's pasted arrays, and what is wrong with its gradients."""

from functools import partial

import streamlit as st

from bpviz.engine.settings import Settings
from bpviz.export.html import html_of
from bpviz.practice.programs.example import EXAMPLE, EXAMPLE_SETTINGS
from bpviz.practice.programs.files import MOST_PASTED, check_named, read_pasted
from bpviz.ui.binding import Held, attribute
from bpviz.ui.maths import typeset
from bpviz.ui.messages import shown_if_refused
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import action, button, expect_heavy_work, select, text
from bpviz.workspace.forms import CodeForm

FIELD_WIDTH = 170  # two to a phone's line
LIGHT_PASTE = 10_000  # bytes
CHOICES = {"hidden": "hidden_activation", "output": "output_activation", "loss": "loss"}


def check_my_code() -> None:
    form = workspace().code
    expect_heavy_work()
    st.caption(t("code.form.how"))
    asked, found = st.columns([5, 6], gap="medium")
    with asked:
        _settings(form)
        _arrays(form)
    with found, shown_if_refused():
        if form.pasted.strip():
            _finding(form)


def _settings(form: CodeForm) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        for name, setting in CHOICES.items():
            options = {
                key: t(f"settings.option.{key}") for key in getattr(Settings, setting).options
            }
            label, width = t(f"settings.label.{setting}"), FIELD_WIDTH + 50 * (name == "loss")
            select(label, options, attribute(form, name), filter_mode=None, width=width)
        text(t("code.form.alpha"), attribute(form, "alpha"), width=FIELD_WIDTH, autocomplete="off")


def _arrays(form: CodeForm) -> None:
    def keep(pasted: str) -> None:
        form.pasted = pasted[: MOST_PASTED + 1].encode(errors="replace")

    held = Held("code_pasted", form.pasted.decode(errors="replace"), keep, form)
    text(t("code.form.arrays"), held, lines=True, height=260, placeholder=EXAMPLE)
    with st.container(horizontal=True):
        button(t("code.form.check"), "check_code", type="primary")  # leaving the box is what checks
        if not form.pasted.strip():
            action(t("code.form.example"), "code_example", partial(_use_example, form))


def _use_example(form: CodeForm) -> None:
    form.pasted = EXAMPLE.encode()
    form.hidden, form.output, form.loss = EXAMPLE_SETTINGS


def _finding(form: CodeForm) -> None:
    lang, pasted, alpha = workspace().view.lang, form.pasted, form.alpha
    settings = {name: getattr(form, name) for name in CHOICES}

    def report() -> str:
        arrays = read_pasted(pasted.decode(errors="replace"))
        found = check_named(arrays, alpha=alpha.strip() or None, **settings)
        verdict = "correct" if found.ok else "wrong"
        return f'<div role="status" class="note {verdict}">{html_of(found.blocks(lang))}</div>'

    asked = pasted, alpha, lang, *settings.values()
    light = len(pasted) < LIGHT_PASTE
    typeset(session().worked_apart("gradients", asked, report, light), "code_report")
