"""A run's outcome, in words for people and as plain values for programs."""

import math

from bpviz.data.dataset import Dataset
from bpviz.data.series import period_labels, series_values
from bpviz.engine.predictor import Predictor
from bpviz.engine.run import Run
from bpviz.engine.scores import judged_part, naive_scores, scores_by_target
from bpviz.errors import quoted
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import MAX_DECIMALS, network_shape, rounded_number, with_decimal_mark

IN_PERCENT = ("recognition_rate", "mape")


def headline_score(run: Run) -> str:
    return "recognition_rate" if run.data.classes else "rmse"


def network_sentence(run: Run, lang: str) -> str:
    shape = network_shape(run.plan.sizes)
    return say("run.network", lang, shape=shape, train=run.patterns_per_epoch, rows=len(run.data))


def stop_sentence(run: Run, view: View) -> str:
    target, reason = run.settings.target_error, run.stop_reason
    by_epoch = run.settings.update_rule.by_epoch
    text = say(
        f"run.stop.{'reached' if by_epoch and reason == 'target_error' else reason}",
        view.lang,
        epochs=run.epochs,
        kept=run.kept_epoch,
        error=told_apart(float(run.errors[-1, 0]) if by_epoch else run.error, target, view),
        target=target,
    )
    return text + best_kept(run, view)


def best_kept(run: Run, view: View) -> str:
    """A sentence to add, if a run ends on its best weights and no stop reason says so."""
    if run.kept_epoch == run.epochs or run.stop_reason in ("early_stopping", "diverged"):
        return ""
    key = "run.best_kept" if run.kept_epoch else "run.first_kept"
    return " " + say(key, view.lang, kept=run.kept_epoch)


def told_apart(value: float, other: float, view: View) -> str:
    """`value` with as many decimals as it needs to differ from `other`, to avoid 0.0100 < 0.01."""
    for decimals in range(view.decimals, MAX_DECIMALS + 5):
        text = rounded_number(value, decimals, view.lang)
        if value == other or text != rounded_number(other, decimals, view.lang):
            break
    return text


def score_text(name: str, value: float | None, view: View) -> str:
    if value is None:
        return "–"
    if name in IN_PERCENT and value < 1e6:
        return with_decimal_mark(f"{value:.1f}%", view.lang)
    return view.number(value)


def comparisons(run: Run, lang: str) -> dict[str, dict[str, float | None]]:
    """Scores to set beside the run's own: the naive forecast's, or each target's alone."""
    data, part = run.data, judged_part(run.plan)
    on = say(f"run.part.{part}", lang)
    if data.window:
        return {say("data.naive_on", lang, part=on): naive_scores(run.plan, part)}
    if data.classes or len(data.target_names) == 1:
        return {}
    by_target = scores_by_target(run.snapshot(), part)
    return {f"{data.spell(name, lang)}, {on}": scores for name, scores in by_target.items()}


def zeros_sentence(run: Run, lang: str) -> str | None:
    zeros = 0 if run.data.classes else int((run.data.targets == 0).sum())
    return say("data.mape_zeros", lang, count=zeros) if zeros else None


def data_sentence(data: Dataset, lang: str) -> str:
    kind = "series" if data.window else "classes" if data.classes else "numbers"
    return say(
        f"data.read_as.{kind}",
        lang,
        rows=len(data) + data.window,
        inputs=data.inputs.shape[1],
        target=", ".join(quoted(data.spell(name, lang)) for name in data.target_names),
        classes=len(data.classes or ()),
    )


def answers_sentences(unanswered: int, outside: int, lang: str) -> list[str]:
    counts = {"unanswered": unanswered, "rows_outside": outside}
    return [say(f"data.{key}", lang, count=count) for key, count in counts.items() if count]


def forecast_rows(predictor: Predictor, ahead: int | None) -> list[tuple[str, float, float]]:
    """Each coming period, with the network's forecast and the naive one."""
    data = predictor.data
    values = series_values(data)
    forecast = predictor.forecast(values, ahead).tolist()
    periods = period_labels(data.calendar, len(values), len(values) + len(forecast))
    return [(p, value, float(values[-1])) for p, value in zip(periods, forecast, strict=True)]


def report_lines(run: Run, view: View, ahead: int | None = None) -> list[str]:
    notes = [note.text(view.lang) for note in run.data.notes]
    lines = [
        *([data_sentence(run.data, view.lang), *notes, ""] if notes else []),
        network_sentence(run, view.lang),
        stop_sentence(run, view),
    ]
    for name, parts in run.scores.items():
        values = (
            f"{say(f'run.part.{part}', view.lang)} {score_text(name, value, view)}"
            for part, value in parts.items()
        )
        lines.append(f"{say(f'run.score.{name}', view.lang)}: {' · '.join(values)}")
    if run.data.task == "numbers":
        lines += filter(None, [zeros_sentence(run, view.lang)])
        for title, scores in comparisons(run, view.lang).items():
            values = (
                f"{say(f'run.score.{name}', view.lang)} {score_text(name, value, view)}"
                for name, value in scores.items()
            )
            lines.append(f"{title}: {' · '.join(values)}")
    if run.data.window:
        rows = forecast_rows(Predictor.of(run), ahead)
        coming = " · ".join(f"{period}: {view.number(value)}" for period, value, _ in rows)
        lines.append(
            say("data.forecast_line", view.lang, values=coming, naive=view.number(rows[0][2]))
        )
    return lines


def report(run: Run, ahead: int | None = None) -> dict[str, object]:
    """What `bpviz train --json` prints. JSON has no NaN or ∞, so those become null."""
    data = run.data
    return {
        "epochs": run.epochs,
        "stop_reason": run.stop_reason,
        "error": run.error if math.isfinite(run.error) else None,
        **run.scores,
        **_about_numbers(run, ahead),
        "data": {
            "rows": len(data),
            "inputs": data.input_names,
            "target": data.target_names[0] if len(data.target_names) == 1 else data.target_names,
            "classes": data.classes,
            "window": data.window or None,
            "notes": [note.text() for note in data.notes],
        },
        "settings": run.settings.as_dict(),
        "weights": [matrix.tolist() for matrix in run.weights],
    }


def _about_numbers(run: Run, ahead: int | None) -> dict[str, object]:
    data, plan = run.data, run.plan
    if data.classes:
        return {}
    found: dict[str, object] = {"mape_zeros_left_out": int((data.targets == 0).sum())}
    parts = list(run.scores["mse"])
    if len(data.target_names) > 1:
        snapshot = run.snapshot()
        found["by_target"] = {part: scores_by_target(snapshot, part) for part in parts}
    if data.window:
        naive = {part: naive_scores(plan, part) for part in parts}
        found["naive"] = {name: {part: naive[part][name] for part in parts} for name in run.scores}
        found["forecast"] = [
            {"period": period, "value": value if math.isfinite(value) else None, "naive": last}
            for period, value, last in forecast_rows(Predictor.of(run), ahead)
        ]
    return found
