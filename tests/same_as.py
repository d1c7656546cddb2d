"""Check that a change alters no result: `python -m tests.same_as OTHER_CHECKOUT [COUNT]`.

The same seeded random experiments run in the current directory's checkout and in the other one,
each in a process of its own, through the names in the manual and the command line. Every output
that differs is listed, and the exit status is then 1. The other checkout's outputs are kept in the
system's temp folder until its code, or this file, changes.
"""

import csv
import hashlib
import io
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import takewhile
from operator import eq
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

COUNT = 300
ENDINGS = (".csv", ".json", ".md", ".tex", ".svg", ".html", ".docx", ".xlsx")
ACTIVATIONS = ("sigmoid", "bipolar_sigmoid", "tanh", "relu", "linear")
CLASSES, NUMBERS = ("iris", "xor", "dogs_lions", "moons"), ("curve", "elnino", "engel")
WORKED = ("mazur", "han-kamber", "hagan", "hmkcode", "cross-entropy", "fausett-xor-bipolar")
AWKWARD_NAMES = ("=1+1", "a_b & 100%", "</script>", "<r>名</r>", "{=A1}", "http://a.example")
VARIED = {
    "alpha": "0.1:0.9:0.2",
    "momentum": "0,0.5,0.9",
    "hidden": "1,3,2x2",
    "order": "given,shuffled",
}


# One experiment's outputs. These run in a checkout's own process, in an empty folder, and each
# file that they leave there is compared.


def run_experiment(number):
    import bpviz

    dice = random.Random(number)
    source, settings = random_experiment(dice)
    view = {
        "lang": ("en", "id")[number % 2],
        "notation": ("kholis", "setiawan")[number // 2 % 2],
        "rounding": dice.choice(["display", "calculator"]),
        "decimals": dice.choice([2, 4, 4, 7]),
    }
    flags = as_flags(settings | view)
    command("train.txt", "train", source, "--history=history.csv", "--save=saved.json", *flags)
    try:
        run = bpviz.train(bpviz.load(source), bpviz.Settings(**settings), progress=False)
    except bpviz.InputError:
        return  # train.txt has the message
    write_numbers(run, dice)
    write_exports(run, dice, view)
    write_marks(run, dice, source, settings, view)
    if number % 5 == 0:
        write_results(run, view)
    if number % 9 == 0:
        write_study(dice, source, settings, view)
    if number % 13 == 0:
        write_worksheets(dice, view)
    if number in (1, 2):
        command("paper.txt", "study", "--paper", "--trials=2", "-opaper.xlsx", *as_flags(view))


def random_experiment(dice):
    kind = dice.choice(["file", "file", "file", "built in", "built in", "worked"])
    if kind == "worked":
        return dice.choice(WORKED), {"max_epochs": dice.randint(1, 400)}
    output = dice.choice([*ACTIVATIONS, "sigmoid", "softmax"])
    losses = ["squared", "mse", "mae", *["cross_entropy"] * (output == "sigmoid")]
    settings = {
        "hidden": "x".join(str(dice.randint(1, 4)) for _ in range(dice.choice([1, 1, 2, 3]))),
        "hidden_activation": dice.choice(ACTIVATIONS),
        "output_activation": output,
        "loss": "cross_entropy" if output == "softmax" else dice.choice(losses),
        "alpha": dice.choice([0.01, 0.05, 0.2, 0.7, 0.7, 90]),
        "momentum": dice.choice([0, 0.2, 0.9]),
        "l2": dice.choice([0, 0, 0.03]),
        "init": dice.choice(["nguyen_widrow", "nguyen_widrow", "random", "zeros"]),
        "bias": dice.choice(["trained", "trained", "frozen", "none"]),
        "batch_size": dice.choice([1, 1, 2, 3]),
        "order": dice.choice(["shuffled", "given"]),
        "scaling": dice.choice(["minmax", "standard", "none"]),
        "scale_range": dice.choice(["0,1", "0.1,0.9", "-1,1"]),
        "error_measure": dice.choice(["mean", "sum", "running_sum"]),
        "decision": dice.choice(["largest", "threshold"]),
        "max_epochs": dice.choice([1, 3, 40, 600]),
        "target_error": dice.choice([0, 0.01, 0.1]),
        "seed": dice.randrange(10**6),
    }
    if dice.random() < 0.3:
        settings |= {"validation_fraction": 0.25, "patience": dice.choice([0, 3])}
    takes_numbers = settings["loss"] != "cross_entropy"
    if kind == "built in":
        return dice.choice(CLASSES + NUMBERS * takes_numbers), settings
    names = ["width", *dice.sample(AWKWARD_NAMES, dice.randint(0, 2))]
    classes = dice.sample(AWKWARD_NAMES, dice.choice([2, 3, *[0] * takes_numbers]))
    rows = [[*names, "target"]]
    for row in range(dice.randint(9, 16)):
        target = classes[row % len(classes)] if classes else round(dice.uniform(0, 50), 2)
        rows.append([*(round(dice.gauss(1, 3), 3) for _ in names), target])
    write_csv("data.csv", rows)
    return "data.csv", settings | {"train_fraction": dice.choice([0.7, 1])}


def write_numbers(run, dice):
    """`repr` and CSV give every bit of a float."""
    Path("outcome.txt").write_text(repr((run.epochs, run.stop_reason, run.error, run.scores)))
    Path("weights.txt").write_text(repr([matrix.tolist() for matrix in run.weights]))
    run.history.to_csv("curves.csv")
    for n in range(3):
        trace = run.trace(dice.randint(1, run.epochs), dice.randint(1, run.patterns_per_epoch))
        trace.to_frame().to_csv(f"trace-{n}.csv")
    Path("forward.txt").write_text(repr(run.forward(1).y.tolist()))


def write_exports(run, dice, view):
    import bpviz

    epoch = dice.choice([1, dice.randint(1, run.epochs), run.epochs])
    epochs = f"{max(1, epoch - dice.choice([0, 0, 0, 1]))}-{epoch}"
    last = dice.choice([1, dice.randint(1, run.patterns_per_epoch), run.patterns_per_epoch])
    patterns, summary = f"{max(1, last - dice.randint(0, 1))}-{last}", dice.random() < 0.3
    detail = dice.choice(["matrix", "matrix", "weight"])
    for ending in ENDINGS:
        bpviz.save(run, f"steps{ending}", epochs, patterns, summary, detail=detail, **view)


def write_marks(run, dice, source, settings, view):
    """The student rounds, skips lines, slips, and may have misread a setting."""
    import bpviz

    misread = dice.choice([{}, {"momentum": 0}, {"bias": "none"}, {"hidden_activation": "tanh"}])
    theirs = bpviz.Settings(**settings | misread | {"max_epochs": 1})
    theirs = bpviz.train(bpviz.load(source), theirs, progress=False)
    table = theirs.trace(1, dice.randint(1, min(2, run.patterns_per_epoch))).to_frame()
    header, *lines = csv.reader(table.to_csv(index=False).splitlines())
    rows = []
    for *place, value in dice.choice([lines[:40], lines[::3][:40]]):
        slip = dice.choice([-1, 2, 1.1]) if dice.random() < 0.06 else 1
        rows.append([*place, f"{float(value or 'nan') * slip:.{view['decimals']}f}"])
    write_csv("answers.csv", [header, *rows])
    flags = as_flags(settings | view)
    command("marks.txt", "check", source, "answers.csv", *flags)
    command("marks.json", "check", source, "answers.csv", "--json", *flags)


def write_results(run, view):
    from bpviz.explain.view import View
    from bpviz.export.results import results_document, results_workbook

    Path("results.docx").write_bytes(results_document(run, View(**view)))
    Path("results.xlsx").write_bytes(results_workbook(run, View(**view)))


def write_study(dice, source, settings, view):
    import bpviz
    from bpviz.explain.view import View
    from bpviz.studies.document import study_document

    names = [name for name in VARIED if name != "hidden" or source not in WORKED]
    vary = {name: VARIED[name] for name in dice.sample(names, dice.randint(1, 2))}
    fixed = {name: value for name, value in settings.items() if name not in vary}
    trials = dice.choice([1, 3, 12])
    flags = [*(f"--vary={name}={values}" for name, values in vary.items()), f"--trials={trials}"]
    flags += as_flags(fixed | view)
    command("study.txt", "study", source, "-ostudy.xlsx", *flags)
    command("study-epochs.txt", "study", source, "--score=epochs", "-ostudy.csv", *flags)
    study = bpviz.study(bpviz.load(source), vary, trials, bpviz.Settings(**fixed), progress=False)
    Path("study-repr.txt").write_text(repr(study), "utf-8")
    study.to_frame().to_csv("study-frame.csv")
    Path("study.docx").write_bytes(study_document(study, study.design.measure(), View(**view)))


def write_worksheets(dice, view):
    import openpyxl

    from bpviz.explain.view import View
    from bpviz.practice.worksheets import worksheets

    # Release 0.2.0 lacks the guard for "<r>" in answer sheets, so that name is left out.
    students = ["2110001", dice.choice([name for name in AWKWARD_NAMES if "<r>" not in name])]
    content = worksheets(students, dice.randint(1, 3), dice.randrange(100), View(**view))
    Path("class.zip").write_bytes(content)
    with ZipFile(io.BytesIO(content)) as archive, tempfile.TemporaryDirectory() as folder:
        *sheets, keys = (name for name in archive.namelist() if name.endswith(".xlsx"))
        _, *keys = openpyxl.load_workbook(archive.open(keys)).active.values
        handed_in = [f"{folder}/{n}.xlsx" for n in range(len(sheets))]
        for sheet, key, path in zip(sheets, keys, handed_in, strict=True):
            book = openpyxl.load_workbook(archive.open(sheet))
            for row, value in enumerate(key[2:], start=6):
                book.active.cell(row, 2, f"{value * dice.choice([1] * 9 + [-1]):.4f}")
            book.save(path)
        command("sheet-marks.txt", "check", "worksheet", handed_in[0], *as_flags(view))
        command("class-marks.csv", "check", "worksheet", *handed_in, *as_flags(view))


def command(name, *arguments):
    """Runs `bpviz`, and writes what it printed and its exit status to the file `name`."""
    from bpviz.cli import main

    with Path(name).open("w") as file, io.TextIOWrapper(io.BytesIO()) as errors:
        try:
            with redirect_stdout(file), redirect_stderr(errors):
                main(list(arguments))
        except SystemExit as stop:
            errors.seek(0)  # progress bars are written here too, and they tell the time
            print(*re.findall("bpviz: .*", errors.read()), f"exit {stop.code}", file=file)


def as_flags(values):
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]


def write_csv(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def parts(name, content):
    """A file as (name, bytes) pairs that hold no timestamp."""
    if name.endswith((".zip", ".docx", ".xlsx")):
        with ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from parts(f"{name}/{member}", archive.read(member))
    elif name.endswith("core.xml"):
        yield name, re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+Z", b"", content)
    elif name.endswith(".html"):  # so that a change to the player's code hides none in its numbers
        before, scenes, after = re.split(rb'(<script id="frames".*?</script>)', content)
        yield from ((f"{name}/scenes", numbered_keys(scenes)), (f"{name}/page", before + after))
    else:
        yield name, content


def numbered_keys(scenes):
    """The player's keys are hashes. Only which of them are equal matters, so they are numbered."""
    numbers = {}
    return re.sub(
        rb'"[0-9a-f]{16}"', lambda key: b'"%d"' % numbers.setdefault(key[0], len(numbers)), scenes
    )


def record(folder, count):
    """Writes one zip file an experiment into `folder`, unless it is there already."""
    time.thread_time = lambda: 0.0  # a study reports each trial's time
    import bpviz

    assert Path(bpviz.__file__).is_relative_to(Path.cwd()), f"wrong checkout: {bpviz.__file__}"
    for number in range(count):
        if (folder / f"{number}.zip").exists():
            continue
        draft = folder / f"{os.getpid()}.part"
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            try:
                run_experiment(number)
            except Exception as error:
                error.add_note(f"in experiment {number}")
                raise
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for file in Path().iterdir():
                    for name, content in parts(file.name, file.read_bytes()):
                        archive.writestr(name, content)
        draft.replace(folder / f"{number}.zip")


# Comparing two checkouts.


def start_recording(checkout, folder, count):
    arguments = [sys.executable, "-P", __file__, "--record", folder, str(count)]
    return subprocess.Popen(arguments, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)})


def cache_for(checkout):
    digest = hashlib.sha256(Path(__file__).read_bytes() + sys.executable.encode())
    for file in sorted((checkout / "bpviz").rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    folder = Path(tempfile.gettempdir(), f"bpviz-same-as-{digest.hexdigest()[:16]}")
    folder.mkdir(exist_ok=True)
    return folder


def outputs(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def difference(here, there):
    if here is None or there is None:
        return f"missing {'here' if here is None else 'there'}"
    alike = sum(1 for _ in takewhile(bool, map(eq, here, there)))
    start = max(0, alike - 60)
    here, there = (side[start : start + 160].decode(errors="replace") for side in (here, there))
    return f"\n    here:  {here!r}\n    there: {there!r}"


def compare(other, count):
    if not (other / "bpviz").is_dir():
        sys.exit(f"{other} is not a checkout of bpviz.")
    cache, compared, differing = cache_for(other), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        sides = [start_recording(Path.cwd(), folder, count), start_recording(other, cache, count)]
        if [side.wait() for side in sides] != [0, 0]:
            sys.exit("An experiment crashed.")
        for number in range(count):
            here, there = (outputs(Path(side, f"{number}.zip")) for side in (folder, cache))
            for name in sorted(here | there):
                compared += 1
                if here.get(name) != there.get(name):
                    differing += 1
                    print(f"{number}: {name} {difference(here.get(name), there.get(name))}")
    print(f"{count} experiments, {compared} outputs, {differing} differ.")
    return differing


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--record", folder, count]:
            record(Path(folder), int(count))
        case [other]:
            sys.exit(compare(Path(other).resolve(), COUNT) > 0)
        case [other, count] if count.isdecimal():
            sys.exit(compare(Path(other).resolve(), int(count)) > 0)
        case _:
            sys.exit(__doc__)
