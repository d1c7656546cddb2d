"""The race against FANN again, with the kernel compiled as for a laptop: AVX2, and no AVX-512."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.peers import JOBS, UNSEEN_JOBS, against_fann

# Numba reads these as it is imported, so the race has a process of its own.
AS_ON_A_LAPTOP = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}


def figures() -> Iterator[Figure]:
    command = [sys.executable, "-m", __name__]
    for name, *rest in json.loads(
        subprocess.check_output(command, env=os.environ | AS_ON_A_LAPTOP)
    ):
        yield Figure(f"AVX2, {name}", *rest)


if __name__ == "__main__":
    print(json.dumps([against_fann(job) for job in JOBS + UNSEEN_JOBS]))
