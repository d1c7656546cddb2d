"""Pinned runs, which stay on the curve while the sliders move."""

from html import escape

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import headline_score, score_text
from bpviz.insight.comparison import MOST_PINS, labels
from bpviz.ui.charts import COLOURS
from bpviz.ui.state import session, t
from bpviz.ui.widgets import as_text


def _pins() -> dict[str, Run]:
    """By colour, so that a pin keeps its colour when another is taken away."""
    pins: dict[str, Run] = session().kept.setdefault("pins", {})
    return pins


def run_colour(run: Run) -> str:
    return next((colour for colour, pin in _pins().items() if pin is run), COLOURS[0])


def compared(run: Run) -> list[tuple[Run, str]]:
    """The pins and then the current run, each with a label that says what differs."""
    runs = [*_pins().values(), *[run] * (run not in _pins().values())]
    return list(zip(runs, labels(runs, session().view.lang), strict=True))


def pin_button(run: Run) -> None:
    pins = _pins()
    free = [colour for colour in COLOURS[1 : MOST_PINS + 1] if colour not in pins]
    st.button(
        t("train.pin"),
        icon=":material/keep:",
        help=t("train.pin_help" if free else "train.pins_full", most=MOST_PINS),
        disabled=not free or run in pins.values(),
        on_click=lambda: pins.update({free[0]: run}),
    )


def pin_table(run: Run) -> None:
    if not _pins():
        return
    runs = compared(run)
    head = [t(f"train.column.{name}") for name in ("run", "epochs", "stop", "error")]
    head += [t(f"run.part.{part}") for part in ("train", "test")]
    rows = "".join(_row(other, text, other is run) for other, text in runs)
    st.html(
        '<div class="bpviz-wide" tabindex="0">'
        '<table class="bpviz-table" data-testid="bpviz-pins"><thead><tr>'
        f"{''.join(f'<th>{title}</th>' for title in head)}</tr></thead>{rows}</table></div>"
    )
    with st.container(horizontal=True):
        for (colour, _), (_, text) in zip(_pins().items(), runs, strict=False):
            title = as_text(t("train.unpin", run=text))
            st.button(
                title,
                key=f"unpin_{colour}",
                type="tertiary",
                icon=":material/close:",
                on_click=_unpin,
                args=(colour,),
            )


def _unpin(colour: str) -> None:
    _pins().pop(colour, None)


def _row(run: Run, text: str, is_current: bool) -> str:
    view, score = session().view, headline_score(run)
    unit = "" if run.data.classes else f"{t(f'run.score.{score}')} "
    cells = [
        t("train.number", value=run.epochs),
        t(f"train.stop.{run.stop_reason}"),
        view.number(run.error),
        *(unit + score_text(score, run.scores[score][part], view) for part in ("train", "test")),
    ]
    title = f'<span style="color:{run_colour(run)}">━</span> {escape(text)}'
    title += f" ({t('train.now')})" * is_current
    return f'<tr><th scope="row">{title}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
