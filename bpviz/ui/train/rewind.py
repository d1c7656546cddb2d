"""The scrubber. It has every frame beforehand, and tells Python where it was let go."""

from typing import Any

import streamlit as st

from bpviz.engine.run import Run
from bpviz.explain.summary import score_text
from bpviz.locales import section
from bpviz.player.position import after_epoch
from bpviz.ui.components import component
from bpviz.ui.messages import noted_if_failed
from bpviz.ui.navigation import go_to
from bpviz.ui.session import session, t, workspace
from bpviz.ui.train.pictures.gallery import Film, shown_epoch
from bpviz.workspace.identity import new_id


def rewind_data(film: Film) -> dict[str, Any]:
    run = film.run
    frames, curves = film.frames(film.epochs), run.curves()
    return {
        "token": new_id(),
        "run": workspace().entry.identity,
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
        "words": section("train.rewind", workspace().view.lang),
    }


def rewind(run: Run, data: dict[str, Any]) -> None:
    """Call it inside a fragment."""
    answer = component("rewind")(
        key="rewind", data=data, on_place_change=_let_go, on_open_change=lambda: None
    )
    if (epoch := _epoch(answer.open)) is not None:
        go_to("step_through", after_epoch(run, epoch))


def _let_go() -> None:
    entry = workspace().entry
    run = session().runs.finished.get(entry.identity)
    with noted_if_failed(workspace()):
        if run and (epoch := _epoch(st.session_state["rewind"]["place"])) is not None:
            entry.look_at(rewind=None if epoch == run.kept_epoch else epoch)


def _epoch(sent: dict[str, Any] | None) -> int | None:
    """None if the browser spoke of another run's epoch."""
    return int(sent["epoch"]) if sent and sent["run"] == workspace().entry.identity else None


def _caption(run: Run, curves: dict[str, Any], epoch: int) -> str:
    view = workspace().view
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
