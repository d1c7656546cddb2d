"""`bpviz check`"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from bpviz.cli.options import experiment_flags, experiment_from, flags_for, view_from
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.export.csv_json import csv_lines
from bpviz.locales import say
from bpviz.practice import Mark, check, mark_class
from bpviz.practice.checking import WORKSHEET, read_answers_file
from bpviz.practice.classroom import by_student
from bpviz.practice.feedback import equation_text, remark, side_by_side, symbol_text, tally


@click.command("check")
@click.argument("source")
@click.argument("answers", type=Path, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one object an answer.")
@experiment_flags
@flags_for(View)
def command(source: str, answers: tuple[Path, ...], as_json: bool, **flags: object) -> None:
    """Mark a hand calculation, or a program's output, and name its mistakes.

    ANSWERS is a trace table or an answer sheet. With "worksheet" as SOURCE, a sheet is marked by
    the exercise that it names, and several sheets give the class's marks as CSV.
    """
    view = view_from(flags)
    if len(answers) > 1:
        if source != WORKSHEET or as_json:
            raise InputError("practice.bad.one_file")
        results = mark_class((path.name, read_answers_file(path)) for path in answers)
        click.echo(csv_lines(by_student(results, view.lang)), nl=False)
        return
    experiment = source if source == WORKSHEET else experiment_from(source, flags)
    marks = check(experiment, answers[0], view.notation)
    if as_json:
        click.echo("[\n" + ",\n".join(json.dumps(mark.as_dict()) for mark in marks) + "\n]")
    else:
        click.echo("\n".join(_report(marks, view)))


def _report(marks: Sequence[Mark], view: View) -> Iterator[str]:
    place = None
    for mark in marks:
        answer = mark.answer
        if place != (place := (answer.epoch, answer.pattern)):
            yield say("practice.place", view.lang, epoch=answer.epoch, pattern=answer.pattern)
        symbol = symbol_text(answer.line, mark.net, mark.notation, view.lang)
        written = "" if mark.value is None else answer.text
        yield f"  {symbol:<14} {written:>12}  {say(f'practice.verdict.{mark.verdict}', view.lang)}"
        if mark.needs_a_word:
            yield f"      {remark(mark, view.lang)}"
        for label, equation in side_by_side(mark, view):
            yield f"      {label}: {equation_text(equation)}"
    yield tally(marks).text(view.lang)
