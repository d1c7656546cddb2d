"""A run's outcome, in words for people and as plain values for programs."""

import math

from bpviz.data.dataset import Dataset
from bpviz.data.series import period_labels, series_values
from bpviz.engine.predictor import Predictor
from bpviz.engine.run import Run
from bpviz.engine.scores import baseline, judged_part, naive_scores, scores_by_target
from bpviz.errors import quoted
from bpviz.explain.preparation import split_sentences
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import MAX_DECIMALS, network_shape, rounded_number, with_decimal_mark

IN_PERCENT = ("recognition_rate", "mape")
CLEARLY_BETTER = 0.95  # of the naive RMSE; a smaller gain comes and goes with the seed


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
    last_whole = run.epochs - (run.stop_reason == "diverged")
    if run.kept_epoch == last_whole or run.stop_reason == "early_stopping":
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
    return view.amount(value)


def comparisons(run: Run, lang: str) -> dict[str, dict[str, float | None]]:
    """Scores to set beside the run's own: the baseline's, and each target's alone."""
    data, part = run.data, judged_part(run.plan)
    on = say(f"run.part.{part}", lang)
    rows = {}
    if len(data.target_names) > 1:
        by_target = scores_by_target(run.snapshot(), part)
        rows = {f"{data.spell(name, lang)}, {on}": scores for name, scores in by_target.items()}
    if guess := baseline(run.plan):
        rows[say(f"data.baseline.{guess}", lang, part=on)] = naive_scores(run.plan, part)
    return rows


def naive_sentence(run: Run, lang: str) -> str | None:
    """Whether a forecast beats repeating the last value, on rows that it did not train on."""
    if not run.data.window or run.stop_reason == "diverged":
        return None
    if judged_part(run.plan) != "test":
        return say("data.verdict.untested", lang)
    own, naive = run.scores["rmse"]["test"], naive_scores(run.plan, "test")["rmse"]
    if own is None or not naive or own >= naive:
        return say("data.verdict.loses", lang)
    if own > CLEARLY_BETTER * naive:
        return say("data.verdict.ties", lang)
    return say("data.verdict.beats", lang, percent=math.floor(100 * (1 - own / naive)))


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


def _has_told_split(run: Run) -> bool:
    """Whether the split is another than the usual one for a table or a series."""
    return bool(run.data.test_rows or (run.settings.in_order and not run.data.window))


def report_lines(run: Run, view: View, ahead: int | None = None) -> list[str]:
    notes = [note.text(view.lang) for note in run.data.notes]
    lines = [
        *([data_sentence(run.data, view.lang), *notes, ""] if notes else []),
        *(split_sentences(run.plan, view.lang) if _has_told_split(run) else []),
        network_sentence(run, view.lang),
        stop_sentence(run, view),
    ]
    for name, parts in run.scores.items():
        values = (
            f"{say(f'run.part.{part}', view.lang)} {score_text(name, value, view)}"
            for part, value in parts.items()
        )
        lines.append(f"{say(f'run.score.{name}', view.lang)}: {' · '.join(values)}")
    if baseline(run.plan):
        lines += filter(None, [zeros_sentence(run, view.lang)])
        for title, scores in comparisons(run, view.lang).items():
            values = (
                f"{say(f'run.score.{name}', view.lang)} {score_text(name, value, view)}"
                for name, value in scores.items()
            )
            lines.append(f"{title}: {' · '.join(values)}")
    if verdict := naive_sentence(run, view.lang):
        learnt_as = say(f"settings.option.{run.settings.series_as}", view.lang)
        lines += [f"{say('settings.label.series_as', view.lang)}: {learnt_as}", verdict]
        rows = forecast_rows(Predictor.of(run), ahead)
        coming = " · ".join(f"{period}: {view.amount(value)}" for period, value, _ in rows)
        lines.append(
            say("data.forecast_line", view.lang, values=coming, naive=view.amount(rows[0][2]))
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
        **_baseline_by_part(run),
        "data": {
            "rows": len(data),
            "parts": {part: len(rows) for part, rows in run.plan.patterns.split._asdict().items()},
            "inputs": data.input_names,
            "target": data.target_names[0] if len(data.target_names) == 1 else data.target_names,
            "classes": data.classes,
            "window": data.window or None,
            "notes": [note.text() for note in data.notes],
        },
        "settings": run.settings.as_dict(),
        "weights": [matrix.tolist() for matrix in run.weights],
    }


def _baseline_by_part(run: Run) -> dict[str, object]:
    if not baseline(run.plan):
        return {}
    guessed = {part: naive_scores(run.plan, part) for part in run.scores[headline_score(run)]}
    scores = {name: {part: guessed[part][name] for part in guessed} for name in run.scores}
    return {"naive" if run.data.window else "baseline": scores}


def _about_numbers(run: Run, ahead: int | None) -> dict[str, object]:
    data = run.data
    if data.classes:
        return {}
    found: dict[str, object] = {"mape_zeros_left_out": int((data.targets == 0).sum())}
    parts = list(run.scores["mse"])
    if len(data.target_names) > 1:
        snapshot = run.snapshot()
        found["by_target"] = {part: scores_by_target(snapshot, part) for part in parts}
    if data.window:
        rows = [] if run.stop_reason == "diverged" else forecast_rows(Predictor.of(run), ahead)
        found["forecast"] = [
            {"period": period, "value": value if math.isfinite(value) else None, "naive": last}
            for period, value, last in rows
        ]
    return found
