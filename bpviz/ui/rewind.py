"""The scrubber. It has every frame beforehand, and tells Python where it was let go."""

from typing import Any

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import score_text
from bpviz.locales import section
from bpviz.ui.components import component
from bpviz.ui.pictures.gallery import Film, shown_epoch
from bpviz.ui.state import new_id, session, t


def rewind_data(film: Film) -> dict[str, Any]:
    run = film.run
    frames, curves = film.frames(film.epochs), run.curves()
    return {
        "token": new_id(),
        "start": film.epochs.index(shown_epoch(run)),
        "frames": [
            {
                "epoch": epoch,
                "traces": traces,
                "text": _caption(run, curves, epoch),
                "more": reading,
            }
            for epoch, (traces, reading) in zip(film.epochs, frames, strict=True)
        ],
        "words": section("train.rewind", session().view.lang),
    }


def rewind(run: Run, data: dict[str, Any]) -> int | None:
    """Call it inside a fragment. Returns an epoch if the user asks to step through it."""

    def let_go() -> None:
        epoch = st.session_state["rewind"]["place"]["epoch"]
        session().look_at(rewind=None if epoch == run.kept_epoch else epoch)

    answer = component("rewind")(
        key="rewind", data=data, on_place_change=let_go, on_open_change=lambda: None
    )
    return answer.open and int(answer.open["epoch"])


def _caption(run: Run, curves: dict[str, Any], epoch: int) -> str:
    view = session().view
    if epoch == 0:
        return t("train.before")
    parts = [t("train.after", epoch=epoch, error=view.number(curves["error"][epoch - 1]))]
    if run.data.classes:
        part, column = ("test", "test_recognition_rate")
        if column not in curves:
            part, column = "train", "recognition_rate"
        rate = score_text("recognition_rate", curves[column][epoch - 1], view)
        parts.append(f"{t(f'run.part.{part}')} {rate}")
    return " · ".join(parts)
