"""Why the run stopped and how well it does, in plain sight."""

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import score_text, stop_sentence
from bpviz.ui.state import session, t


def headline_score(run: Run) -> str:
    return "recognition_rate" if run.data.classes else "rmse"


def summary(run: Run) -> None:
    view = session().view
    name = headline_score(run)
    parts = {part: value for part, value in run.scores[name].items() if value is not None}
    if len(parts) == 2:  # without test rows, "all" would repeat "train"
        del parts["all"]
    head = "".join(f"<th>{t(f'run.part.{part}')}</th>" for part in parts)
    values = "".join(f"<td>{score_text(name, value, view)}</td>" for value in parts.values())
    st.html(
        f'<div class="bpviz-summary" data-testid="bpviz-summary"><p>{stop_sentence(run, view)}</p>'
        f"<table><tr><td></td>{head}</tr>"
        f'<tr><th scope="row">{t(f"run.score.{name}")}</th>{values}</tr></table></div>'
    )
