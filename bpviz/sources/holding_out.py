"""A data set with the test rows that the user asked for."""

from collections.abc import Callable

from bpviz.data.dataset import Dataset
from bpviz.data.holdout import Holdout, from_day, with_last
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.grid import Grid
from bpviz.errors import InputError

SecondFile = Callable[[str | None], Grid]  # from the name of its sheet to its cells


def held_out(data: Dataset, holdout: Holdout, file: SecondFile | None, reading: Reading) -> Dataset:
    if sum(way is not None for way in (holdout.test_last, holdout.test_from, file)) > 1:
        raise InputError("holdout.one_way")
    if file:
        from bpviz.sources.second_file import with_test_file  # slow to import

        try:
            return with_test_file(data, file(holdout.test_sheet), reading)
        except InputError as error:
            raise InputError("holdout.in_test_file", problem=error.message) from None
    if holdout.test_sheet:
        raise InputError("holdout.sheet_needs_file")
    if holdout.test_from:
        return from_day(data, holdout.test_from)
    return with_last(data, holdout.test_last) if holdout.test_last else data
