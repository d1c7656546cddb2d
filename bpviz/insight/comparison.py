"""Naming runs by what differs between them."""

from collections.abc import Sequence

from bpviz.algebra.quantities import SETTING_SYMBOLS
from bpviz.data.compact import Rows, are_equal
from bpviz.data.dataset import Dataset
from bpviz.data.series import series_values
from bpviz.engine.run import Run
from bpviz.engine.settings import Settings
from bpviz.locales import say
from bpviz.locales.numbers import plain_number

MOST_PINS = 6
LONGEST_TITLE = 20


def labels(runs: Sequence[Run], lang: str) -> list[str]:
    """One label a run. Runs that nothing tells apart are named by the rule's settings."""
    names = _data(runs, lang)
    if len(set(names)) > 1:  # most settings then differ, so they only tell apart runs on one set
        pairs = list(zip(names, runs, strict=True))
        groups = {name: [run for own, run in pairs if own == name] for name in names}
        within = {name: iter(labels(group, lang)) for name, group in groups.items() if group[1:]}
        return [f"{name} · {next(within[name])}" if name in within else name for name in names]
    columns = {name: [_setting(run, name, lang) for run in runs] for name in Settings.fields}
    shaping = map(list, zip(*(_shaping(run.data, lang) for run in runs), strict=True))
    differing = [own for own in (*shaping, _first_weights(runs, lang)) if len(set(own)) > 1]
    differing += [column for name, column in columns.items() if _tells_apart(name, column, runs)]
    of_rule = [columns[name] for run in runs[:1] for name in run.settings.update_rule.fields]
    parts = zip(*(differing or of_rule), strict=True)
    return [" · ".join(filter(None, own)) for own in parts]


def error_factor(run: Run, like: Settings, part: str = "train") -> float:
    """What a part's errors are multiplied by, to be measured as `like` measures them.

    A mean becomes a sum or the reverse, and ½ Σ(t − y)² becomes the MSE or the reverse.
    """
    rows, outputs = len(run.plan.patterns.rows[run.plan.patterns.part(part)]), run.plan.sizes[-1]
    own = run.settings
    wanted = like.loss if same_loss(own, like) else own.loss

    def of_each_term(loss: str, measure: str) -> float:
        by_loss = {"squared": 0.5, "mse": 1 / outputs}.get(loss, 1)
        count = rows * outputs if loss == "squared" else rows
        return by_loss / max(count, 1) if measure == "mean" else by_loss

    return of_each_term(wanted, like.error_measure) / of_each_term(own.loss, own.error_measure)


def same_loss(one: Settings, other: Settings) -> bool:
    """But for a constant factor."""
    return one.loss == other.loss or {one.loss, other.loss} == {"squared", "mse"}


def _tells_apart(name: str, column: list[str], runs: Sequence[Run]) -> bool:
    """But for α, the defaults that an optimizer brings along go without saying."""
    if len(set(column) - {""}) < 2:
        return False
    chosen = any(name in run.plan.experiment.settings.chosen for run in runs)
    pairs = {(run.settings.optimizer, text) for run, text in zip(runs, column, strict=True)}
    return chosen or name == "alpha" or len(pairs) > len(dict(pairs))


def _setting(run: Run, name: str, lang: str) -> str:
    """Empty if the run's optimizer ignores it."""
    if not run.settings.update_rule.uses(name):
        return ""
    value = getattr(run.settings, name)
    if name == "optimizer":  # its full name would crowd a legend
        return str(value)
    if isinstance(value, str):
        text = say(f"settings.option.{value}", lang)
    elif isinstance(value, tuple):
        text = ("×" if name == "hidden" else "…").join(plain_number(n, lang) for n in value)
    else:
        text = plain_number(value, lang)
    if name in SETTING_SYMBOLS:
        return f"{SETTING_SYMBOLS[name]} = {text}"
    return f"{say(f'settings.label.{name}', lang)}: {text}"


def _data(runs: Sequence[Run], lang: str) -> list[str]:
    """The user's own data goes by its target, and by a number if another set has that one too."""
    names = [_title(run.data, lang) for run in runs]
    values = [
        [series_values(d)] if d.window else [d.inputs, d.targets] for d in (r.data for r in runs)
    ]
    numbered = list(zip(names, _numbered(values), strict=True))
    return [
        f"{name} {number}" if len({n for other, n in numbered if other == name}) > 1 else name
        for name, number in numbered
    ]


def _title(data: Dataset, lang: str) -> str:
    if not data.name:
        target = " ".join(data.spell(data.target_names[0], lang).split())
        return target if len(target) <= LONGEST_TITLE else f"{target[: LONGEST_TITLE - 1]}…"
    family, _, noise = data.name.partition(":")
    name = say(f"datasets.title.{family}", lang)
    if noise:
        name += f" ({say('settings.label.noise', lang)} {plain_number(float(noise), lang)})"
    return name


def _shaping(data: Dataset, lang: str) -> tuple[str, str]:
    """What was chosen with the data, and so is in no setting."""
    test = len(data.chosen_test) or say("holdout.way.share", lang)
    return f"{say('studies.window', lang)}: {data.window}", f"{say('holdout.label', lang)}: {test}"


def _first_weights(runs: Sequence[Run], lang: str) -> list[str]:
    given = [run.plan.experiment.weights or () for run in runs]
    return [
        say("train.given_weights", lang, number=number) if weights else ""
        for weights, number in zip(given, _numbered(given), strict=True)
    ]


def _numbered(groups: Sequence[Sequence[Rows]]) -> list[int]:
    """Equal groups of arrays share the number of the first of them."""

    def equal(a: Sequence[Rows], b: Sequence[Rows]) -> bool:
        return len(a) == len(b) and all(are_equal(x, y) for x, y in zip(a, b, strict=True))

    return [next(n for n, other in enumerate(groups, 1) if equal(own, other)) for own in groups]
