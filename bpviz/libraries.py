"""The message for a package that cannot be imported on this computer."""

import sys

from bpviz.errors import InputError


def missing_library(error: Exception) -> InputError:
    cause = next(filter(None, str(error).splitlines()), repr(error)).rstrip(".")
    if sys.platform == "win32":
        return InputError("errors.cannot_load_on_windows", cause=cause)
    return InputError("errors.cannot_load", cause=cause)
