"""What a file or link means when it lacks a setting that the first release did not have.

A new setting needs nothing here if its own default does what that release did.
"""

from collections.abc import Mapping
from typing import Any

from bpviz.data.dataset import Dataset

FIRST_SETTINGS = (
    *("hidden", "hidden_activation", "output_activation", "loss", "alpha", "momentum", "init"),
    *("bias", "batch_size", "order", "scaling", "scale_range", "train_fraction", "max_epochs"),
    *("target_error", "error_measure", "decision", "seed", "l2", "validation_fraction", "patience"),
)


def unsaid(data: Dataset, said: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that must be fixed because today's defaults would give another run."""
    if not data.window or "series_as" in said:  # who names it knows today's defaults
        return {}
    if "patience" in said or said.get("validation_fraction"):
        return {"series_as": "levels"}
    return {"series_as": "levels", "patience": 0}  # a series stopped early only when asked to
