"""A run's scores and its answer for every row, as tables."""

from typing import Any

import numpy as np

from bpviz.data.compact import rows_of
from bpviz.data.dataset import headed
from bpviz.engine.predictor import Predictor, class_places
from bpviz.engine.run import Run
from bpviz.explain.fit import network_mse
from bpviz.explain.preparation import leading_columns
from bpviz.explain.summary import comparisons, score_text
from bpviz.explain.view import View
from bpviz.locales import say


def score_rows(run: Run, lang: str) -> dict[str, dict[str, float | None]]:
    parts = [part for part, rows in run.plan.patterns.split._asdict().items() if len(rows)]
    rows = {
        say(f"run.part.{part}", lang): {name: run.scores[name][part] for name in run.scores}
        for part in parts + ["all"] * (len(parts) > 1)
    }
    return rows | comparisons(run, lang)


def scores_table(run: Run, view: View) -> dict[str, list[str]]:
    rows = score_rows(run, view.lang)
    return {" ": list(rows)} | {
        say(f"run.score.{name}", view.lang): [
            score_text(name, scores[name], view) for scores in rows.values()
        ]
        for name in run.scores
    }


def network_mse_sentence(run: Run, view: View) -> str:
    errors = (
        f"{say(f'run.part.{part}', view.lang)} {score_text('mse', mse, view)}"
        for part, mse in network_mse(run.snapshot()).items()
        if part != "all"
    )
    return f"{say('chapter.column.network_mse', view.lang)}: {' · '.join(errors)}"


def actual_and_predicted(run: Run, lang: str, most: int | None = None) -> dict[str, list[Any]]:
    """In the data's own order and units. A page shows `most` rows, with the test rows first."""
    data, predictor, split = run.data, Predictor(run.plan, run.weights), run.plan.patterns.split
    rows = np.arange(len(data))
    if most:
        rows = np.concatenate([np.sort(part) for part in reversed(split)])[:most]
    outputs = predictor.outputs(rows_of(data.inputs, rows))
    columns = leading_columns(run.plan, rows, lang)
    for k, name in enumerate(data.target_names):
        actual, predicted = data.targets[rows, k].tolist(), outputs[:, k].tolist()
        if data.classes:
            names = {n: data.spell(label, lang) for n, label in enumerate(data.classes)}
            actual = [names[int(place)] for place in actual]
            predicted = [names.get(place) for place in class_places(outputs, run.settings).tolist()]
        if run.stop_reason == "diverged":
            predicted = [None] * len(actual)
        # On the page, one target's name would push its answers out of sight.
        own = f"{data.spell(name, lang)}, " * (not most or len(data.target_names) > 1)
        for key, values in (("actual", actual), ("predicted", predicted)):
            columns.append((own + say(f"data.{key}", lang), values))
    if data.window:
        columns.append((say("data.naive", lang), data.inputs[rows, -1].tolist()))
    return headed(columns)
