"""What a seed decides. Links depend on these streams, so they must never change.

Only PCG64's raw output is used, which NumPy keeps stable between releases.
"""

import numpy as np

from bpviz.arrays import Floats

SPLIT, FIRST_WEIGHTS, ORDER, SAMPLE = range(4)


def stream(seed: int, purpose: int) -> np.random.PCG64:
    """Each purpose has its own stream, so a wider network keeps its split and its order."""
    return np.random.PCG64([purpose, seed % 2**64])


def uniform(bits: np.random.PCG64, low: float, high: float, shape: tuple[int, ...]) -> Floats:
    fractions: Floats = (bits.random_raw(shape) >> np.uint64(11)) / 2.0**53
    return low + (high - low) * fractions
