"""A run's outcome, in words for people and as plain values for programs."""

import math

from bpviz.engine.run import Run
from bpviz.explain.view import View
from bpviz.locales import say
from bpviz.locales.numbers import MAX_DECIMALS, rounded_number


def stop_sentence(run: Run, view: View) -> str:
    target = run.settings.target_error
    return say(
        f"run.stop.{run.stop_reason}",
        view.lang,
        epochs=run.epochs,
        kept=run.kept_epoch,
        error=told_apart(run.error, target, view),
        target=target,
    )


def told_apart(value: float, other: float, view: View) -> str:
    """`value` with as many decimals as it takes not to look like `other`: never 0.0100 < 0.01."""
    for decimals in range(view.decimals, MAX_DECIMALS + 5):
        text = rounded_number(value, decimals, view.lang)
        if value == other or text != rounded_number(other, decimals, view.lang):
            break
    return text


def score_text(name: str, value: float | None, view: View) -> str:
    if value is None:
        return "–"
    if name in ("recognition_rate", "mape") and value < 1e6:
        return f"{value:.1f}%".replace(".", "," if view.lang == "id" else ".")
    return view.number(value)


def report_lines(run: Run, view: View) -> list[str]:
    shape = "-".join(map(str, run.plan.sizes))
    lines = [
        say(
            "run.network", view.lang, shape=shape, train=run.patterns_per_epoch, rows=len(run.data)
        ),
        stop_sentence(run, view),
    ]
    for name, parts in run.scores.items():
        values = (
            f"{say(f'run.part.{part}', view.lang)} {score_text(name, value, view)}"
            for part, value in parts.items()
        )
        lines.append(f"{say(f'run.score.{name}', view.lang)}: {' · '.join(values)}")
    return lines


def report(run: Run) -> dict[str, object]:
    """What `bpviz train --json` prints. JSON has no NaN or ∞, so those become null."""
    data = run.data
    return {
        "epochs": run.epochs,
        "stop_reason": run.stop_reason,
        "error": run.error if math.isfinite(run.error) else None,
        **run.scores,
        "data": {
            "rows": len(data),
            "inputs": data.input_names,
            "target": data.target_names[0] if len(data.target_names) == 1 else data.target_names,
            "classes": data.classes,
        },
        "settings": run.settings.as_dict(),
        "weights": [matrix.tolist() for matrix in run.weights],
    }
