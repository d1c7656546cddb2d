"""Why the run stopped and how well it does, in plain sight."""

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import headline_score, score_text, stop_sentence
from bpviz.ui.session import t, workspace


def summary(run: Run) -> None:
    scores = "" if run.stop_reason == "diverged" else _scores(run)  # they would mean nothing
    sentence = stop_sentence(run, workspace().view)
    st.html(
        f'<div class="bpviz-summary" data-testid="bpviz-summary"><p>{sentence}</p>{scores}</div>'
    )


def _scores(run: Run) -> str:
    name, view = headline_score(run), workspace().view
    parts = {part: value for part, value in run.scores[name].items() if value is not None}
    if len(parts) == 2:  # without test rows, "all" would repeat "train"
        parts.pop("all", None)
    head = "".join(f"<th>{t(f'run.part.{part}')}</th>" for part in parts)
    values = "".join(f"<td>{score_text(name, value, view)}</td>" for value in parts.values())
    title = f'<th scope="row">{t(f"run.score.{name}")}</th>'
    return f"<table><tr><td></td>{head}</tr><tr>{title}{values}</tr></table>"
