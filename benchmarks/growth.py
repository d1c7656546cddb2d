"""Every feature through Python, the command line and the page, at its usual size and ten times it.

The figure is the larger job's time over the usual one's. The command line's times are those of a
whole process; the page's are the server's, from the click until all is sent.
"""

import asyncio
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import bpviz
from benchmarks.data import table
from benchmarks.figure import Figure
from benchmarks.student import Student, arrive
from bpviz.arrays import Floats
from bpviz.export import FORMATS
from bpviz.locales import say
from bpviz.practice import exercise
from bpviz.practice.programs.files import check_named
from bpviz.practice.worksheets import worksheets
from bpviz.sources.experiment_file import write_run
from tests.harness import ROOT, served
from tests.programs.test_gradients import network

MOST_GROWTH = 20  # ten, and room for noise; a square law would give a hundred
ROWS, EPOCHS, TRIALS, PATTERNS, STUDENTS, BATCH = 5000, 1000, 5, 10, 4, 32


class Visitor(Student):
    """Knows every kind of widget, by the key of its label, and can download."""

    async def set(self, key: str, kind: str = "trigger_value", value: object = True) -> float:
        return await self.act({say(key, "en"): {kind: value}})

    async def pick(self, key: str, option: str) -> float:
        return await self.set(key, "string_array_value", {"data": [say(option, "en")]})

    async def fetch(self, key: str, **blanks: object) -> float:
        start = time.perf_counter()
        assert await self.download(say(key, "en", **blanks))
        return time.perf_counter() - start

    def _note(self, answer: ForwardMsg) -> None:
        super()._note(answer)
        for _, widget in (
            answer.delta.new_element.ListFields() + answer.delta.add_block.ListFields()
        ):
            if hasattr(widget, "id") and hasattr(widget, "label"):
                self.widgets[widget.label] = widget


class Job(NamedTuple):
    python: Callable[[], object]
    command: str | None
    page: str  # with its query
    visit: Callable[[Visitor], Awaitable[float]]


def _step(patterns: int) -> dict[str, Floats]:
    """A program's arrays for 4-8-3, with a mistake."""
    given = network((4, 8, 3), patterns, ("sigmoid", "sigmoid", "squared"), "derivative_left_out")
    step = {"X": given["X"], "Y": given["Y"]}
    for prefix, layers in (("", given["weights"]), ("d", given["gradients"])):
        for number, (matrix, biases) in enumerate(layers, 1):
            step |= {f"{prefix}W{number}": matrix, f"{prefix}b{number}": biases}
    return step


def jobs(folder: Path, times: int) -> Iterator[tuple[str, Job]]:
    """Each feature with `times` its usual size."""
    rows, epochs, patterns = ROWS * times, EPOCHS * times, PATTERNS * times
    data, saved, answers = (folder / name for name in ("data.csv", "run.json", "answers.csv"))
    data.write_text(table(rows))
    own = bpviz.train(bpviz.load(data), bpviz.Settings(max_epochs=1))
    saved.write_text(write_run(own))
    iris, long = bpviz.load("iris"), bpviz.Settings(max_epochs=epochs, target_error=0)
    run, long_run = bpviz.train(iris), bpviz.train(iris, long)
    flags, link = f"--max-epochs {epochs} --target-error 0", f"max_epochs={epochs}&target_error=0"
    bpviz.save(run, answers, 1, f"1-{patterns}")
    step, arrays = _step(BATCH * times), folder / "step.npz"
    np.savez(arrays, **step)
    students = "\n".join(f"2110{number:03}" for number in range(STUDENTS * times))

    async def upload(path: Path, visitor: Visitor) -> float:
        await visitor.act()
        return await visitor.upload(path.name, path.read_bytes())

    async def export(ending: str, visitor: Visitor) -> float:
        await visitor.act()
        menu = {say("export.menu", "en"): {"bool_value": True}}
        await visitor.act(menu)
        for key, text in (
            ("export.as", say(f"export.format.{ending[1:]}", "en")),
            ("export.what", say("export.scope.range", "en")),
            ("export.epochs", "1"),
            ("export.patterns", f"1-{patterns}"),
        ):
            await visitor.act(menu | {say(key, "en"): {"string_value": text}})
        return await visitor.fetch("export.download", count=patterns)

    async def chapter(visitor: Visitor) -> float:
        await upload(saved, visitor)
        visitor.page = "train"
        await visitor.act()
        await visitor.set("chapter.page.menu", "bool_value")
        return await visitor.fetch("chapter.page.word")

    async def folds(visitor: Visitor) -> float:
        await upload(saved, visitor)
        visitor.page = "experiments"
        await visitor.act()
        await visitor.set("studies.repeats", "string_value", say("studies.folds", "en"))
        return await visitor.set("studies.run")

    async def code(visitor: Visitor) -> float:
        await visitor.act()
        await visitor.pick("app.page.practice", "practice.page.code")
        pasted = "\n".join(f"{name} = {array.tolist()}" for name, array in step.items())
        return await visitor.set("code.form.arrays", "string_value", pasted)

    async def study(visitor: Visitor) -> float:
        await visitor.act()
        trials = {say("studies.trials", "en"): {"double_value": TRIALS * times}}
        return await visitor.act(trials | {say("studies.run", "en"): {"trigger_value": True}})

    async def predict(visitor: Visitor) -> float:
        await upload(saved, visitor)
        await visitor.pick("data.tab.label", "data.tab.predict")
        await visitor.pick("data.ask.label", "data.ask.file")
        return await visitor.upload(data.name, data.read_bytes())

    async def check(visitor: Visitor) -> float:
        await visitor.act()
        await visitor.pick("app.page.practice", "practice.page.file")
        return await visitor.upload(answers.name, answers.read_bytes())

    async def sheets(visitor: Visitor) -> float:
        await visitor.act()
        await visitor.pick("app.page.practice", "practice.page.class")
        await visitor.set("worksheet.page.list", "string_value", students)
        return await visitor.fetch("worksheet.page.download")

    async def share(visitor: Visitor) -> float:
        await upload(saved, visitor)
        return await visitor.set("share.button")

    yield (
        f"Load a table of {ROWS:,} × 20",
        Job(
            partial(bpviz.load, data), f"train {data} --max-epochs 1", "data", partial(upload, data)
        ),
    )
    yield (
        f"Train {EPOCHS:,} Iris epochs",
        Job(partial(bpviz.train, iris, long), f"train iris {flags}", f"train?{link}", Visitor.act),
    )
    yield (
        f"Trace epoch {EPOCHS:,}",
        Job(
            partial(long_run.trace, epochs, 17),
            f"trace iris {flags} --epoch {epochs} --pattern 17",
            f"?{link}&epoch={epochs}&pattern=17",
            Visitor.act,
        ),
    )
    for ending in [ending for ending in FORMATS if ending != ".svg"]:  # that draws one pattern
        yield (
            f"Export {PATTERNS} patterns as {ending}",
            Job(
                partial(bpviz.save, run, folder / f"out{ending}", 1, f"1-{patterns}"),
                f"trace iris --pattern 1-{patterns} -o {folder / f'out{ending}'}",
                "",
                partial(export, ending),
            ),
        )
    yield (
        f"Export {PATTERNS} patterns as .docx in Nielsen's matrices",
        Job(
            partial(bpviz.save, run, folder / "out.docx", 1, f"1-{patterns}", notation="nielsen"),
            f"trace iris --pattern 1-{patterns} --notation nielsen -o {folder / 'out.docx'}",
            "?notation=nielsen",
            partial(export, ".docx"),
        ),
    )
    yield (
        f"The chapter of {ROWS:,} rows as .docx",
        Job(
            partial(bpviz.report, own, folder / "out.docx"),
            f"train {saved} --report {folder / 'out.docx'}",
            "data",
            chapter,
        ),
    )
    yield (
        f"Nine α in ten folds of {ROWS:,} rows",
        Job(
            partial(bpviz.study, saved, {"alpha": "0.1:0.9:0.1"}, folds=10, progress=False),
            f"study {saved} --vary alpha=0.1:0.9:0.1 --folds 10",
            "data",
            folds,
        ),
    )
    yield (
        f"Study nine α, {TRIALS} trials each",
        Job(
            partial(bpviz.study, iris, {"alpha": "0.1:0.9:0.1"}, TRIALS * times, progress=False),
            f"study iris --vary alpha=0.1:0.9:0.1 --trials {TRIALS * times}",
            "experiments",
            study,
        ),
    )
    yield (
        f"Predict {ROWS:,} rows",
        Job(partial(bpviz.predict, own, data), f"predict {saved} {data}", "data", predict),
    )
    yield (
        f"Check {PATTERNS} patterns' answers",
        Job(partial(bpviz.check, run, answers), f"check iris {answers}", "practice", check),
    )
    yield (
        f"Check a program's gradients for {BATCH} patterns",
        Job(lambda: str(check_named(step)), f"check-gradients {arrays}", "practice", code),
    )
    yield (
        f"Make {STUDENTS} worksheets",
        Job(lambda: (exercise.cache_clear(), worksheets(students)), None, "practice", sheets),
    )
    yield (
        f"Save an experiment of {ROWS:,} rows",
        Job(partial(write_run, own), f"train {saved} --save {folder / 'out.json'}", "data", share),
    )
    yield (
        f"Open an experiment of {ROWS:,} rows",
        Job(partial(bpviz.load, saved), f"train {saved}", "data", partial(upload, saved)),
    )


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _seconds(job: Job, address: str) -> dict[str, float]:
    """By interface. A process that stays gets two tries, since its first also imports things."""

    async def visit() -> float:
        page, _, query = job.page.partition("?")
        async with arrive(address, page, query) as student:
            return await job.visit(Visitor(address, student.socket, page, query))

    found = {"Python": min(_timed(job.python) for _ in range(2))}
    if job.command:
        command = [sys.executable, "-m", "bpviz", *job.command.split()]
        quiet: dict[str, Any] = {"capture_output": True, "check": True, "cwd": ROOT}
        found["command line"] = _timed(partial(subprocess.run, command, **quiet))
    return found | {"page": min(asyncio.run(visit()) for _ in range(2))}


def figures() -> Iterator[Figure]:
    gc.freeze()  # as the server does, or a large job pays for a walk over every imported library
    with (
        tempfile.TemporaryDirectory() as usual,
        tempfile.TemporaryDirectory() as tenfold,
        served() as (address, _),
    ):
        pairs = zip(jobs(Path(usual), 1), jobs(Path(tenfold), 10), strict=True)
        for (name, small), (_, large) in pairs:
            before, after = _seconds(small, address), _seconds(large, address)
            for way in before:
                times = f"{before[way]:.2g} s → {after[way]:.2g} s"
                yield Figure(
                    f"{name}, {way}: {times}", after[way] / before[way], "times", MOST_GROWTH
                )
