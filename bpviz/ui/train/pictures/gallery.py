"""Choosing a picture, and making its frames ahead of the scrubber."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bpviz.engine.run import Run
from bpviz.insight.moments import evenly, last_whole_epoch, spread_epochs
from bpviz.ui.binding import Held
from bpviz.ui.charts import Chart
from bpviz.ui.session import t, workspace
from bpviz.ui.train.pictures import Frame, Picture, hidden, mistakes, regions, weights, with_frame
from bpviz.ui.widgets import select

MOST_FRAMES = 80
FRAMES_WORK = 600_000_000  # rows × weights, for a picture that feeds every row in every frame

PICTURES: dict[str, Callable[[Run, list[int]], Picture]] = {
    "regions": regions.regions,
    "units": hidden.units,
    "space": hidden.hidden_space,
    "surface": weights.surface,
    "weights": weights.over_time,
    "deltas": weights.deltas,
    "mistakes": mistakes.mistakes,
}
_WITHOUT_CLASSES = {"regions": "answers", "mistakes": "misses"}


@dataclass(frozen=True)
class Film:
    """A picture, and the epochs that the scrubber stops at."""

    run: Run
    picture: Picture
    epochs: list[int]

    def chart(self, epoch: int) -> Chart:
        [(frame, _)], table = self.frames([epoch]), self.picture.table
        chart = with_frame(self.picture.chart, frame)
        return replace(chart, table=lambda: table(self.run.snapshot(epoch))) if table else chart

    def frames(self, epochs: list[int]) -> list[tuple[Frame, str]]:
        frames = []
        with np.errstate(all="ignore"):  # the last epochs before an overflow hold huge numbers
            for epoch, snapshot in zip(epochs, self.run.snapshots(epochs), strict=True):
                reading = self.picture.reading(snapshot) if self.picture.reading else ""
                frames.append((self.picture.frame(epoch, snapshot), reading))
        return frames


def choose_film(run: Run) -> Film:
    """Draws the picture's select boxes."""
    entry = workspace().entry
    titles = {
        key: t(f"train.picture.{key if run.data.classes else _WITHOUT_CLASSES.get(key, key)}")
        for key in PICTURES
    }
    picture = entry.look.picture
    if run.plan.patterns.as_changes and "picture" not in entry.look.chosen:
        picture = "mistakes"  # a plane holds the last value still, which the answers follow
    held = Held("picture", picture, lambda key: entry.look_at(picture=key), entry)
    select(t("train.pick.picture"), titles, held, filter_mode=None)
    epochs = spread_epochs(run, MOST_FRAMES)
    affordable = max(8, FRAMES_WORK // run.plan.epoch_work)
    some = [epochs[n] for n in evenly(len(epochs), affordable)]
    epochs = sorted({*some, run.kept_epoch, shown_epoch(run)})
    with np.errstate(all="ignore"):
        return Film(run, PICTURES[picture](run, epochs), epochs)


def shown_epoch(run: Run) -> int:
    """Until the user rewinds, the picture shows the weights that the run ends with."""
    look = workspace().entry.look
    return min(look.rewind, last_whole_epoch(run)) if "rewind" in look.chosen else run.kept_epoch
