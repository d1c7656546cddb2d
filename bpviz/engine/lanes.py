"""Lanes: a number of eight floats, which the processor works on in one instruction.

The kernel is written for one float, and Numba compiles the same lines for lanes. Each lane gets
exactly the bits that a float alone would get. A comparison gives 1 or 0 in each.
"""

import os
from typing import Any

import numpy as np

PLAIN_PYTHON = os.environ.get("NUMBA_DISABLE_JIT", "").strip() not in ("", "0")
LANES = 1 if PLAIN_PYTHON else 8
STORED = np.dtype([("lane", float, LANES)], align=True)  # as they lie in an array


def where(test: Any, yes: float, no: float) -> float:
    """`yes if test else no`, which each lane decides for itself."""
    return yes if test else no
