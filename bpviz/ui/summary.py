"""Why the run stopped and how well it does, in plain sight."""

import streamlit as st

from bpviz.engine.run import Run
from bpviz.engine.scores import baseline, judged_part, naive_scores
from bpviz.explain.summary import headline_score, naive_sentence, score_text, stop_sentence
from bpviz.locales.numbers import GROUPED
from bpviz.ui.session import t, workspace


def summary(run: Run) -> None:
    scores = "" if run.stop_reason == "diverged" else _scores(run)  # they would mean nothing
    sentence = stop_sentence(run, workspace().view)
    st.html(
        f'<div class="bpviz-summary" data-testid="bpviz-summary"><p>{sentence}</p>{scores}</div>'
    )


def to_beat(run: Run) -> None:
    """What a guess without any network scores, and for a series whether the run beats it."""
    if run.stop_reason == "diverged" or not (guess := baseline(run.plan)):
        return
    name, part, view = headline_score(run), judged_part(run.plan), workspace().view
    title = t(f"data.baseline.{guess}", part=t(f"run.part.{part}"))
    score = score_text(name, naive_scores(run.plan, part)[name], view)
    st.caption(f"{title}: {score}. {naive_sentence(run, view.lang) or ''}")


def _scores(run: Run) -> str:
    name, view = headline_score(run), workspace().view
    parts = {part: value for part, value in run.scores[name].items() if value is not None}
    # Without test rows, "all" would repeat "train". Beside long amounts, a phone has no room.
    if len(parts) == 2 or max(parts.values(), default=0) >= GROUPED:
        parts.pop("all", None)
    head = "".join(f"<th>{t(f'run.part.{part}')}</th>" for part in parts)
    values = "".join(f"<td>{score_text(name, value, view)}</td>" for value in parts.values())
    title = f'<th scope="row">{t(f"run.score.{name}")}</th>'
    return f"<table><tr><td></td>{head}</tr><tr>{title}{values}</tr></table>"
