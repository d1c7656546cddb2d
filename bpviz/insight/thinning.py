"""Long curves cut down to what a screen can show, without losing their spikes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bpviz.arrays import Floats, Ints

BUCKETS = 300
STRETCHES = 100
NOISY = 12  # a curve's ups and downs, added up, in heights of the whole curve


def thin(curve: Floats, buckets: int = BUCKETS) -> Ints:
    """The places to keep: both ends, and the lowest and highest point of every bucket.

    The early buckets are also cut finer, because that is where most of the learning happens.
    """
    count = len(curve)
    if count <= 4 * buckets:
        return np.arange(count)
    even, fine_at_first = np.linspace(0, count, buckets), np.geomspace(1, count, buckets // 3)
    edges = np.unique(np.concatenate([even, fine_at_first]).round().astype(np.int64))
    kept = {0, count - 1}
    for start, stop in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        bucket = curve[start:stop]
        kept |= {start + int(bucket.argmin()), start + int(bucket.argmax())}
    return np.array(sorted(kept))


class Trend(NamedTuple):
    """A noisy curve, stretch by stretch: the place of its middle value, and its extremes."""

    places: Ints
    lows: Floats
    highs: Floats


def trend(curve: Floats) -> Trend | None:
    """None if the curve can be drawn as it is. One that jumps about would fill a solid block."""
    count = int(np.isfinite(curve).sum())  # only a diverged run's last value is not
    if count < 3 * STRETCHES or not np.isfinite(curve[:count]).all():
        return None
    heights = np.log(curve[:count]) if curve[:count].min() > 0 else curve[:count]
    if np.abs(np.diff(heights)).sum() <= NOISY * np.ptp(heights):
        return None
    even, fine_at_first = np.linspace(1, count - 1, STRETCHES), np.geomspace(1, count / 20, 20)
    edges = np.unique(np.concatenate([[0, count], even, fine_at_first]).round().astype(np.int64))
    parts = [curve[start:stop] for start, stop in pairwise(edges.tolist())]
    middles = [np.argpartition(part, len(part) // 2)[len(part) // 2] for part in parts]
    lows, highs = (np.array([end(part) for part in parts]) for end in (np.min, np.max))
    return Trend(edges[:-1] + middles, lows, highs)
