"""The experiment file: JSON with the data, the settings, and any first and final weights."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.builtin import built_in
from bpviz.data.compact import Compact
from bpviz.data.dataset import MAX_ROWS, Dataset, Task, numbered
from bpviz.data.dates import DAYS_IN, MONTHS_IN, Calendar
from bpviz.data.matrices import read_matrix, read_weights
from bpviz.data.reading.choices import Rows
from bpviz.data.series import WINDOW, series_values, windowed
from bpviz.engine.plan import Experiment, SavedRun, resolve
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.errors import InputError, quoted
from bpviz.fields import Choice, bad_value, whole_number
from bpviz.locales import Message
from bpviz.sources.format_1 import unsaid
from bpviz.sources.provenance import with_reading, write_reading

FORMAT = 1
MAX_FILE_BYTES = 50_000_000
MAX_PARTS = 3 * MAX_ROWS  # a list for each row of inputs and of targets, and plenty to spare
BLOCK_NUMBERS = 10_000  # json gets few at once, since as lists they take far more room

_KEYS = ("format", "data", "settings", "weights", "final_weights", "note", "reading")
_DATA_KEYS = ("inputs", "targets", "task", "input_names", "target_names", "classes", "categories")
_SERIES_KEYS = ("series", "window", "target_names", "start", "every")
_SPLIT_KEYS = ("test_rows", "time_order")
_TEST_ROWS = Rows("").named("data.test_rows")
_TIME_ORDER = Choice("oldest_first", "newest_first").named("data.time_order")
_EVERY = Choice(*MONTHS_IN, *DAYS_IN).named("data.every")
_TASK = Choice("given", "classes", "numbers").named("data.task")


def read_experiment(content: bytes) -> Experiment:
    if len(content) > MAX_FILE_BYTES:
        raise InputError("errors.file_too_large", megabytes=MAX_FILE_BYTES // 10**6)
    document = parse_json(content)
    if not isinstance(document, dict):
        raise InputError("errors.not_an_experiment")
    check_format(_required(document, "format"))
    _refuse_unknown(document, _KEYS)
    settings = document.get("settings", {})
    if not isinstance(settings, dict):
        raise InputError("errors.not_an_object", name="settings")
    weights = document.get("weights")
    data, said = read_data(_required(document, "data")), Settings(**settings)
    experiment = Experiment(
        data=with_reading(data, document.get("reading")),
        settings=said.replace(**unsaid(data, said.chosen)),
        weights=None if weights is None else read_weights(weights),
    )
    if document.get("final_weights") is None:
        return experiment
    final = read_weights(document["final_weights"], "final_weights")
    return replace(experiment, saved=SavedRun(experiment, final))


def write_run(run: Run) -> str:
    """The experiment and its final weights, which predict the same on any day and machine."""
    experiment = run.plan.experiment
    if run.stop_reason == "interrupted":  # so that training it again ends in the same place
        return write_experiment(experiment.with_settings(max_epochs=run.epochs), run.weights)
    if run.stop_reason == "diverged":  # it has no final weights
        return write_experiment(experiment)
    return write_experiment(experiment, run.plan.saved_weights or run.weights)


def write_experiment(
    experiment: Experiment, final_weights: tuple[Floats, ...] | None = None
) -> str:
    """Every setting is written out, so that a later change of defaults cannot alter the run."""
    document: dict[str, object] = {
        "format": FORMAT,
        "data": write_data(experiment.data),
        "settings": resolve(experiment).as_dict(),
    }
    for key, weights in (("weights", experiment.weights), ("final_weights", final_weights)):
        if weights is not None:
            document[key] = [matrix.tolist() for matrix in weights]
    if reading := write_reading(experiment.data):
        document["reading"] = reading
    pieces, size = ["{"], 0
    for key, value in document.items():
        pieces.append(f'{"," * (len(pieces) > 1)}\n  "{key}": ')
        for piece in _json_pieces(value):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_FILE_BYTES - 100:  # too large to open again
                raise InputError("errors.file_too_large", megabytes=MAX_FILE_BYTES // 10**6)
    return "".join([*pieces, "\n}\n"])


def _json_pieces(value: object) -> Iterator[str]:
    if isinstance(value, np.ndarray | Compact):
        step = max(1, BLOCK_NUMBERS // value[0].size)
        for start in range(0, len(value), step):
            yield ("[" if start == 0 else ", ") + json.dumps(value[start : start + step].tolist())[
                1:-1
            ]
        yield "]"
    elif isinstance(value, dict) and value:
        for n, (key, inner) in enumerate(value.items()):
            yield f"{'{' if n == 0 else ', '}{json.dumps(key)}: "
            yield from _json_pieces(inner)
        yield "}"
    else:
        yield json.dumps(value)


def parse_json(content: bytes) -> object:
    # As Python's lists, empty brackets take twenty times their room in the file.
    if sum(map(content.count, b"[{:")) > MAX_PARTS:
        raise InputError("errors.too_many_lists", rows=MAX_ROWS)
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError("errors.not_json", line=error.lineno, column=error.colno) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("errors.not_an_experiment") from None


def check_format(value: object) -> int:
    number = whole_number(value)
    if number is not None and number > FORMAT:
        raise InputError("errors.newer_format", found=number, known=FORMAT)
    if number != FORMAT:
        raise InputError("errors.bad_value", name="format", allowed=FORMAT, value=quoted(value))
    return number


def read_data(data: object) -> Dataset:
    if isinstance(data, str):
        return built_in(data.strip().lower())
    if not isinstance(data, dict):
        raise InputError("errors.not_data")
    if "built_in" in data:
        _refuse_unknown(data, ("built_in", "test_rows"), "data.")
        return _with_split(read_data(str(data["built_in"])), data)
    return _with_split(_read_series(data) if "series" in data else _read_table(data), data)


def _with_split(dataset: Dataset, data: dict[str, Any]) -> Dataset:
    """Format 1 first had neither key. So its tables, dated or not, keep their random split."""
    if "time_order" in data:
        dataset = replace(dataset, time_order=_TIME_ORDER.check(data["time_order"]))
    if "test_rows" in data:
        dataset = replace(dataset, test_rows=_TEST_ROWS.check(data["test_rows"]))
        test, rows = dataset.chosen_test, len(dataset)
        if not 0 < len(test) < rows or test[-1] >= rows:
            raise InputError("holdout.saved_rows", rows=rows)
        if dataset.window and test[0] + len(test) != rows:
            raise InputError("errors.series_in_order")
    return dataset


def _read_table(data: dict[str, Any]) -> Dataset:
    _refuse_unknown(data, (*_DATA_KEYS, *_SPLIT_KEYS), "data.")
    inputs = read_matrix("data.inputs", _required(data, "inputs", "data."))
    targets = read_matrix("data.targets", _required(data, "targets", "data."))
    task: Task = _TASK.check(data.get("task", "given"))  # type: ignore[assignment]
    classes = _names(data, "classes", None) if task == "classes" else None
    if classes and (targets.shape[1] > 1 or not set(targets[:, 0]) <= set(range(len(classes)))):
        raise InputError("errors.class_numbers", last=len(classes) - 1)
    if "classes" in data and not classes:
        raise InputError("errors.classes_need_task")
    dataset = Dataset(
        inputs,
        targets,
        task,
        input_names=_names(data, "input_names", numbered("x", inputs.shape[1])),
        target_names=_names(data, "target_names", numbered("t", targets.shape[1])),
        classes=classes,
        categories=_categories(data.get("categories", {})),
    )
    texts = [feature for feature in dataset.features if feature.categories]
    if len(texts) != len(dataset.categories) or any(
        dataset.input_names[text.inputs] != text.input_names for text in texts
    ):
        raise InputError("reading.categories_and_names")
    return dataset


def _categories(given: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(given, dict):
        raise InputError("errors.not_an_object", name="data.categories")
    return {name: _names({"categories": given[name]}, "categories", None, 1) for name in given}


def _read_series(data: dict[str, Any]) -> Dataset:
    _refuse_unknown(data, (*_SERIES_KEYS, "test_rows"), "data.")
    values = read_matrix("data.series", [data["series"]])[0]
    calendar = None
    if "start" in data or "every" in data:
        start, every = (_required(data, key, "data.") for key in ("start", "every"))
        try:
            calendar = Calendar(date.fromisoformat(str(start)), _EVERY.check(every))
            calendar.day(len(values))  # the last period must be a date too
        except InputError:
            raise
        except (ValueError, OverflowError):
            raise bad_value("data.start", Message("reading.a_date"), start) from None
    window = WINDOW.check(data["window"]) if "window" in data else None
    return windowed(values, _names(data, "target_names", ("t1",))[0], window, calendar)


def _write_series(data: Dataset) -> dict[str, object]:
    written: dict[str, object] = {
        "series": series_values(data),
        "window": data.window,
        "target_names": data.target_names,
    }
    if data.calendar:
        written |= {"start": data.calendar.start.isoformat(), "every": data.calendar.every}
    return written


def write_data(data: Dataset) -> str | dict[str, object]:
    """As JSON will hold it, except that its numbers are still arrays."""
    split = {key: getattr(data, key) for key in _SPLIT_KEYS if getattr(data, key)}
    if data.name:
        return {"built_in": data.name, **split} if split else data.name
    return (_write_series(data) if data.window else _write_table(data)) | split


def _write_table(data: Dataset) -> dict[str, object]:
    written: dict[str, object] = {"inputs": data.inputs, "targets": data.targets}
    if data.task != "given":
        written["task"] = data.task
    if data.input_names != numbered("x", len(data.input_names)):
        written["input_names"] = data.input_names
    if data.target_names != numbered("t", len(data.target_names)):
        written["target_names"] = data.target_names
    if data.classes:
        written["classes"] = data.classes
    if data.categories:
        written["categories"] = dict(data.categories)
    return written


def _names(
    data: dict[str, Any], key: str, default: tuple[str, ...] | None, fewest: int = 2
) -> tuple[str, ...]:
    """As many names as `default` has; without a default, `fewest` or more."""
    names = data.get(key, default)
    if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
        count_fits = len(names) == len(default) if default else len(names) >= fewest
        if count_fits:
            # JSON can hold half of a surrogate pair, which no page or file can show.
            return tuple(name.encode(errors="replace").decode() for name in names)
    raise InputError(
        "errors.not_names", name=f"data.{key}", count=len(default or ()) or f"{fewest}+"
    )


def _required(document: dict[str, Any], key: str, prefix: str = "") -> object:
    if key not in document:
        raise InputError("errors.missing_key", name=prefix + key)
    return document[key]


def _refuse_unknown(document: dict[str, Any], known: Collection[str], prefix: str = "") -> None:
    for key in document:
        if key not in known:
            raise InputError(
                "errors.unknown_key", name=quoted(prefix + key), known=", ".join(known)
            )


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    document: dict[str, object] = {}
    for key, value in pairs:
        if key in document:
            raise InputError("errors.repeated_key", name=quoted(key))
        document[key] = value
    return document
