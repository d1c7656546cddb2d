"""Pinned runs, which stay on the curve while the sliders move."""

from functools import partial
from html import escape
from typing import NamedTuple

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import headline_score, score_text
from bpviz.insight.comparison import MOST_PINS, error_factor, labels, same_loss
from bpviz.ui.charts import COLOURS
from bpviz.ui.messages import as_text
from bpviz.ui.progress import run_of
from bpviz.ui.session import session, t, workspace
from bpviz.ui.widgets import action


class Compared(NamedTuple):
    run: Run
    label: str  # says what differs from the others
    colour: str


def train_pins() -> None:
    """After a reload, they have to be trained again."""
    with st.container(key="pin_progress"):
        pins = workspace().pins
        for place, pin in list(pins.items()):
            if pin.identity not in session().runs.finished:
                run_of(pin, give_up=partial(pins.pop, place))


def compared(run: Run) -> list[Compared]:
    """The pins, and then the current run unless it is one of them."""
    work, finished = workspace(), session().runs.finished
    colours = {finished[pin.identity]: COLOURS[place] for place, pin in work.pins.items()}
    colours.setdefault(run, COLOURS[0])
    named = zip(colours, labels(list(colours), work.view.lang), colours.values(), strict=True)
    return [Compared(*one) for one in named]


def pin_button() -> None:
    work = workspace()
    hint = t("train.pin_help" if len(work.pins) < MOST_PINS else "train.pins_full", most=MOST_PINS)
    off = not work.can_pin()
    action(t("train.pin"), "pin", work.pin, icon=":material/keep:", help=hint, disabled=off)


def pin_table(run: Run, runs: list[Compared]) -> None:
    pins = workspace().pins
    if not pins:
        return
    head = [t(f"train.column.{name}") for name in ("run", "epochs", "stop", "error")]
    head += [t(f"run.part.{part}") for part in ("train", "test")]
    rows = "".join(_row(*other, current=run) for other in runs)
    st.html(
        '<div class="bpviz-wide" tabindex="0">'
        '<table class="bpviz-table" data-testid="bpviz-pins"><thead><tr>'
        f"{''.join(f'<th>{title}</th>' for title in head)}</tr></thead>{rows}</table></div>"
    )
    if any(error_factor(other.run, run.settings) != 1 for other in runs):
        st.caption(t("train.converted", measure=t(f"run.measure.{run.settings.error_measure}")))
    if not all(same_loss(other.run.settings, run.settings) for other in runs):
        st.caption(t("train.other_losses"))
    with st.container(horizontal=True):
        for _, text, colour in runs:
            if place := COLOURS.index(colour):
                title, unpin = as_text(t("train.unpin", run=text)), partial(pins.pop, place)
                action(title, f"unpin_{place}", unpin, type="tertiary", icon=":material/close:")


def _row(run: Run, text: str, colour: str, current: Run) -> str:
    view, score = workspace().view, headline_score(run)
    unit = "" if run.data.classes else f"{t(f'run.score.{score}')} "
    cells = [t("train.number", value=run.epochs), t(f"train.stop.{run.stop_reason}")]
    if run.stop_reason == "diverged":  # it has no network to score
        cells += ["–"] * 3
    else:
        cells.append(view.number(run.error * error_factor(run, current.settings)))
        scores = (run.scores[score][part] for part in ("train", "test"))
        cells += [
            "–" if value is None else unit + score_text(score, value, view) for value in scores
        ]
    title = f'<span style="color:{colour}">━</span> {escape(text)}'
    title += f" ({t('train.now')})" * (run is current)
    return f'<tr><th scope="row">{title}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
