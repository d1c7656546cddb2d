"""The lessons' figures. Most are the Train page's pictures, at the end of a run."""

from collections.abc import Callable, Sequence

import numpy as np

from bpviz.engine.run import Run
from bpviz.insight.plane import plane
from bpviz.lessons import Trial
from bpviz.lessons.facts import FACTS, nudged_error
from bpviz.ui.charts import COLOURS, DASHES, Chart, axis, curves
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pictures import Picture, packed
from bpviz.ui.train.pictures.gallery import Film
from bpviz.ui.train.pictures.mistakes import mistakes
from bpviz.ui.train.pictures.regions import regions

BORDER_POINTS, BORDER_COLOUR = 64, COLOURS[-1]

Figure = list[tuple[str, Chart]]  # side by side, each under its title


def _pictures(draw: Callable[[Run, list[int]], Picture]) -> Callable[[Sequence[Trial]], Figure]:
    def at_the_end(run: Run) -> Chart:
        return Film(run, draw(run, [run.epochs]), [run.epochs]).chart(run.epochs)

    return lambda trials: [(_label(trial), at_the_end(trial.run)) for trial in trials]


def _borders(trials: Sequence[Trial]) -> Figure:
    """For two inputs and one output. An unsure network's shades are too pale to show it."""
    figure = _pictures(regions)(trials)
    for trial, (_, chart) in zip(trials, figure, strict=True):
        cut = plane(trial.run, (0, 1), BORDER_POINTS)
        lead = trial.run.snapshot().answers(cut.x)[:, 0] - trial.run.settings.class_midpoint
        border = {
            "type": "contour",
            "x": cut.across,
            "y": cut.up,
            "z": packed(cut.shaped(lead)),
            "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
            "line": {"color": BORDER_COLOUR, "width": 4},
            "name": t("lessons.border"),
            "showlegend": True,
            "hoverinfo": "skip",
        }
        chart.traces.append(border)
    return figure


def _curves(trials: Sequence[Trial]) -> Figure:
    lines = [
        curves.line(trial.run.errors[:, 0], _label(trial), colour, dash)
        for trial, colour, dash in zip(trials, COLOURS, DASHES, strict=False)
    ]
    return _by_epoch(trials[0].run, lines)


def _parts(trials: Sequence[Trial]) -> Figure:
    run = trials[0].run
    return _by_epoch(run, curves.part_lines(run, "error", workspace().view.lang))


def _by_epoch(run: Run, lines: list[dict[str, object]]) -> Figure:
    """The epochs are on a log scale, so that a run of 60 shows beside one of 10,000."""
    layout = curves.error_layout(run.settings, workspace().view.lang, True, lines)
    layout["xaxis"] |= {"type": "log", "dtick": 1}
    return [("", Chart(t(f"run.measure.{run.settings.error_measure}"), lines, layout))]


def _nudge(trials: Sequence[Trial]) -> Figure:
    run, nudges = trials[0].run, np.linspace(-3, 3, 25)
    heights = {
        "measured": np.array([nudged_error(run, nudge) for nudge in nudges]),
        "tangent": FACTS["E"](run) + FACTS["chain_slope"](run) * nudges,
    }
    lines = [
        curves.line(values, t(f"lessons.{name}"), colour, dash) | {"x": nudges}
        for (name, values), colour, dash in zip(heights.items(), COLOURS, DASHES, strict=False)
    ]
    layout = {"xaxis": axis(t("lessons.nudge")), "yaxis": axis("E"), "hovermode": "x unified"}
    return [("", Chart(t("lessons.tangent"), lines, layout))]


def _label(trial: Trial) -> str:
    return trial.label[workspace().view.lang]


FIGURES: dict[str, Callable[[Sequence[Trial]], Figure]] = {
    "regions": _pictures(regions),
    "borders": _borders,
    "answers": _pictures(mistakes),
    "curves": _curves,
    "parts": _parts,
    "nudge": _nudge,
}
