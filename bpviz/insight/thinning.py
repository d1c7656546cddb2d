"""Long curves cut down to what a screen can show, without losing their spikes."""

import numpy as np

from bpviz.arrays import Floats, Ints

BUCKETS = 300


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
