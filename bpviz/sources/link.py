"""An experiment as the query of an address. A bad value is named, and the rest is kept."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlencode

from bpviz.data.builtin import built_in
from bpviz.data.matrices import read_weights
from bpviz.engine.plan import Experiment, make_plan, resolve
from bpviz.engine.settings import Settings
from bpviz.engine.update_rule import RULES
from bpviz.errors import InputError
from bpviz.locales import Message
from bpviz.sources.examples import EXAMPLES, example
from bpviz.sources.experiment_file import FORMAT, check_format, parse_json, read_data, write_data
from bpviz.sources.format_1 import FIRST_SETTINGS, unsaid

MAX_LINK = 2000  # characters: what chat programs pass on whole, and a QR code can hold
IN_A_FILE = "file"  # stands for data that is too large for a link

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class Problems:
    sentence: str = "errors.in_link"  # says where the problem was met
    messages: list[Message] = field(default_factory=list)

    def attempt(self, read: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        """What `read` gives, or None once its complaint is noted."""
        try:
            return read(*args, **kwargs)
        except InputError as error:
            self.messages.append(Message(self.sentence, problem=error.message))
            return None


def write_link(experiment: Experiment, rest: Mapping[str, str]) -> str | None:
    """The query, with `rest` at its end. None if it would be too long."""
    data, weights = experiment.data, experiment.weights
    in_data = len(data) + data.window if data.window else data.inputs.size
    numbers = (0 if data.name else in_data) + sum(m.size for m in weights or ())
    if numbers > MAX_LINK // 2:
        return None
    written = write_data(data)
    fields = {"format": str(FORMAT)}
    fields["data"] = written if isinstance(written, str) else _compact(written)
    if weights is not None:
        fields["weights"] = _compact(weights)
    fields |= resolve(experiment).as_text()
    # Judged without `rest`, so that a link does not come and go as the user steps.
    return query(fields | dict(rest)) if len(query(fields)) <= MAX_LINK else None


def query(fields: Mapping[str, str]) -> str:
    return urlencode(fields, safe=",:[]")


def read_link(fields: Mapping[str, str], problems: Problems) -> Experiment:
    """Always an experiment that can run. `problems` says where it is not the link's own."""
    default = Experiment(built_in("iris"))
    if not problems.attempt(check_format, fields.get("format", FORMAT)):
        return default
    if fields.get("data") == IN_A_FILE:
        problems.messages.append(Message("errors.link_needs_file"))
        return default

    experiment = problems.attempt(_source, fields.get("data", "iris")) or default
    changes: dict[str, Any] = {}
    for name, text in fields.items():
        if name not in ("format", "data", "weights"):
            checked = problems.attempt(Settings, **{name: text})
            changes.update(checked.chosen if checked else {})
    changes |= unsaid(experiment.data, changes)
    if "weights" in fields:
        changes["weights"] = problems.attempt(lambda: read_weights(_parsed(fields["weights"])))
    return as_much_as_fits(experiment, changes, problems) or default


def looks_cut_short(fields: Mapping[str, str]) -> bool:
    """Whether these are just the first fields of a link that any release of bpviz wrote."""
    rule = RULES[Settings.optimizer.read(fields.get("optimizer")) or Settings.optimizer.default]
    names = [name for name in fields if name in FIRST_SETTINGS or name not in Settings.fields]
    written = ["format", "data", *["weights"] * ("weights" in names)]
    written += filter(rule.uses, FIRST_SETTINGS)
    return 3 < len(names) <= len(written) and names == written[: len(names)]


def _source(text: str) -> Experiment:
    if text.lower() in EXAMPLES:
        return example(text.lower())
    return Experiment(read_data(_parsed(text) if text.startswith("{") else text))


def as_much_as_fits(
    experiment: Experiment, changes: dict[str, Any], problems: Problems
) -> Experiment | None:
    """Settings that are each allowed may still clash. Then they are taken one at a time."""

    def changed(base: Experiment, some: Mapping[str, Any]) -> Experiment:
        settings = {name: value for name, value in some.items() if name != "weights"}
        weights = some.get("weights") or base.weights
        return make_plan(replace(base.with_settings(**settings), weights=weights)).experiment

    if whole := Problems().attempt(changed, experiment, changes):
        return whole
    left = dict(changes)
    for noted in (Problems(), problems):  # twice, since one setting can make room for another
        for name, value in list(left.items()):
            if fits := noted.attempt(changed, experiment, {name: value}):
                experiment = fits
                del left[name]
    return problems.attempt(changed, experiment, {})


def _parsed(text: str) -> object:
    return parse_json(text.encode(errors="replace"))


def _compact(value: object) -> str:
    return json.dumps(
        value, separators=(",", ":"), ensure_ascii=False, default=lambda rows: rows[:].tolist()
    )
