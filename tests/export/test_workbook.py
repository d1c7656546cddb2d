"""LibreOffice works the formulas, and must arrive at the engine's numbers."""

import zipfile
from itertools import cycle
from xml.etree import ElementTree

import openpyxl
import pytest

import bpviz
from bpviz.engine.settings import ACTIVATIONS
from bpviz.export.data_sheet import MOST_CELLS
from tests.export.tools import AWKWARD_NAMES, awkward_run, libreoffice, wide_run
from tests.strategies import MATLAB_RULES, OUTPUTS_AND_LOSSES, random_data

pytestmark = pytest.mark.slow

MORE = [
    {"batch_size": 3, "hidden": (3, 2)},
    {"l2": 0.03, "scaling": "standard", "bias": "frozen"},
    {"scale_range": (-1, 1), "hidden": (2, 2)},
    {"batch_size": 2, "bias": "none", "scaling": "none"},
    {"momentum": 0},
    {"batch_size": 3, "bias": "frozen", "l2": 0.01},
    {},
]
CHANGED = {"alpha": 0.11, "momentum": 0.3, "beta1": 0.6, "beta2": 0.8, "epsilon": 0.001}
CASES = [
    (output, loss, hidden, more, notation)
    for (output, loss), hidden, more, notation in zip(
        OUTPUTS_AND_LOSSES + OUTPUTS_AND_LOSSES[-3:],
        cycle(ACTIVATIONS),
        cycle(MORE),
        cycle(["kholis", "setiawan"]),
    )
]


def worked_numbers(path):
    """Each formula's stored value, by its cell."""
    with zipfile.ZipFile(path) as book:
        sheets = [ElementTree.parse(book.open(f"xl/worksheets/sheet{n}.xml")) for n in (1, 2)]
    return {
        (number, cell.get("r")): float(cell.findtext("{*}v"))
        for number, sheet in enumerate(sheets)
        for cell in sheet.iterfind(".//{*}c[{*}f]")
    }


def last_matrix(sheet, corner, rows, columns):
    top = [cell.row for cell in sheet["B"] if cell.value == corner][-1]
    lines = sheet.iter_rows(top + 1, top + rows, 3, 2 + columns, values_only=True)
    return [number for line in lines for number in line]


def set_name(book, name, value):
    ((sheet, cell),) = book.defined_names[name].destinations
    book[sheet][cell.replace("$", "")] = value


def changed_run(run):
    """The same experiment with other rates, and another first weight of the first hidden layer."""
    weights = [matrix.copy() for matrix in run.plan.first_weights.matrices]
    weights[0][0 if run.settings.bias != "none" else 1, 0] = 0.75
    return bpviz.train(run.data, run.settings.replace(**CHANGED), weights)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """By name: the workbook that bpviz wrote for a run, and what LibreOffice made of formulas."""
    folder, runs, verdicts = tmp_path_factory.mktemp("workbooks"), {}, []

    def add(name, run, epoch="1-2", pattern=None, change=False, **view):
        bpviz.save(run, folder / f"{name}.xlsx", epoch, pattern, **view)
        book = openpyxl.load_workbook(folder / f"{name}.xlsx")  # saving drops the stored values
        if change:
            for setting in CHANGED.keys() & run.settings.in_use():
                set_name(book, setting, CHANGED[setting])
            next(
                cell
                for cell in book["Steps"]["C"]
                if cell.data_type == "n" and cell.value is not None
            ).value = 0.75
            run = changed_run(run)
            bpviz.save(run, folder / f"{name}.xlsx", epoch, pattern, **view)
        book.save(folder / f"bare-{name}.xlsx")
        runs[name] = run

    for n, (output, loss, hidden, more, notation) in enumerate(CASES):
        task = "classes" if loss == "cross_entropy" else ["classes", "numbers", "given"][n % 3]
        settings = bpviz.Settings(
            output_activation=output, loss=loss, hidden_activation=hidden, alpha=0.05, momentum=0.6
        ).replace(max_epochs=2, target_error=0, train_fraction=1, **more)
        run = bpviz.train(random_data(n, rows=4, inputs=2, task=task), settings)
        add(f"same{n}", run, notation=notation)
        add(f"changed{n}", run, change=True, notation=notation)
        if n % 3 == 0:
            add(f"calculator{n}", run, notation=notation, rounding="calculator", decimals=2 + n % 4)

    for n, (optimizer, more) in enumerate(zip(cycle(["adam", "rmsprop"]), MORE)):
        settings = bpviz.Settings(optimizer=optimizer, max_epochs=2, train_fraction=1, **more)
        run = bpviz.train(random_data(n, rows=4, inputs=2), settings)
        notation = ["kholis", "ng", "setiawan", "nielsen"][n % 4]
        add(f"same_moments{n}", run, notation=notation)
        add(f"changed_moments{n}", run, change=True, notation=notation)
        add(f"calculator_moments{n}", run, notation=notation, rounding="calculator")

    for n, optimizer in enumerate(MATLAB_RULES):
        bias, alpha = ["trained", "frozen", "none"][n % 3], 8 if n in (2, 3) else 0.1
        settings = bpviz.Settings(optimizer=optimizer, bias=bias, alpha=alpha, max_epochs=5)
        run = bpviz.train(
            random_data(n, rows=3, inputs=2, task="numbers"), settings.replace(hidden=2)
        )
        for notation in ("kholis", "setiawan", *["ng"] * (n in (3, 5))):
            add(f"{optimizer}_{notation}", run, "1-5", notation=notation)
        add(f"{optimizer}_ends", run, "2-3", 3, lang="id")
        add(f"calculator_{optimizer}", run, "1-3", rounding="calculator")

    for n, output in enumerate(("linear", "sigmoid", "softmax")):
        settings = bpviz.Settings(optimizer="traingdx", output_activation=output, max_epochs=4)
        settings = settings.replace(alpha=60, hidden=(2, 2), error_measure=["mean", "sum"][n % 2])
        run = bpviz.train(random_data(n, rows=3, inputs=2), settings)
        add(f"trained_otherwise{n}", run, "1-4", change=True)
        verdicts.append([each.history["rejected"].tolist() for each in (run, changed_run(run))])
    assert any(before != after for before, after in verdicts)

    iris = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=3, alpha=0.5, batch_size=1))
    add("gaps", iris, "2-3", "4-6", lang="id")
    add("calculator_ties", iris, 1, "1-25", rounding="calculator")
    for output in ("sigmoid", "softmax"):
        settings = bpviz.Settings(output_activation=output, loss="cross_entropy", max_epochs=1)
        far_out = [[[1, 1]] * 5, [[900, -900, 50]] * 3]
        add(f"far_{output}", bpviz.train(bpviz.load("iris"), settings, far_out), 1, "1-3")
    for scaling in ("minmax", "standard"):
        series = bpviz.train(bpviz.load("elnino"), bpviz.Settings(max_epochs=1, scaling=scaling))
        add(f"series_{scaling}", series, 1, "1-2")
    for scaling in ("minmax", "standard", "none"):
        settings = bpviz.Settings(max_epochs=1, scaling=scaling, series_as="changes")
        changes = bpviz.train(bpviz.load("elnino"), settings)
        add(f"series_changes_{scaling}", changes, 1, "1-2")
        add(f"calculator_changes_{scaling}", changes, 1, "1-2", rounding="calculator")
    add("calculator_wide", wide_run(scaling="standard"), 1, 1, rounding="calculator")
    many = random_data(3, rows=MOST_CELLS // 2)
    add("many_rows", bpviz.train(many, bpviz.Settings(max_epochs=1)), 1, "1-2")

    results = libreoffice([folder / f"bare-{name}.xlsx" for name in runs], "xlsx", folder / "out")
    return {
        name: (run, folder / f"{name}.xlsx", result)
        for (name, run), result in zip(runs.items(), results, strict=True)
    }


@pytest.mark.parametrize(
    "group", ["same", "changed", "calculator", "gaps", "far", "series", "many", "train"]
)
def test_every_formula_gives_the_stored_number(recalculated, group):
    names = [name for name in recalculated if name.startswith(group)]
    assert names
    for name in names:
        _, written, result = recalculated[name]
        stored = worked_numbers(written)
        assert len(stored) > 100
        assert worked_numbers(result) == pytest.approx(stored, rel=1e-14, abs=1e-9), name


def test_the_last_weights_are_the_trained_ones(recalculated):
    for n, (*_, notation) in enumerate(CASES):
        for name in (f"same{n}", f"changed{n}"):
            run, _, result = recalculated[name]
            weights = run.weights[-1][run.settings.bias == "none" :]
            raised = "⁽" + "⁰¹²³"[len(run.weights)] + "⁾" if notation == "setiawan" else ""
            sheet = openpyxl.load_workbook(result, data_only=True)["Steps"]
            found = last_matrix(sheet, f"W{raised} (new)", *weights.shape)
            assert found == pytest.approx(weights.ravel().tolist(), abs=1e-9), name


def test_only_the_settings_and_the_entering_numbers_are_typed(tmp_path):
    run = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=2, momentum=0.4))
    bpviz.save(run, tmp_path / "a.xlsx", 2, "3-9")
    sheet, trace = openpyxl.load_workbook(tmp_path / "a.xlsx")["Steps"], run.trace(2, 3)
    typed = [value for row in sheet.values for value in row if isinstance(value, int | float)]
    matrices = [trace.V, trace.W, *(layer.previous_change for layer in trace.layers)]
    assert typed == pytest.approx([0.2, 0.4, *(n for matrix in matrices for n in matrix.flat)])


def test_names_stay_text(tmp_path):
    bpviz.save(awkward_run(), tmp_path / "a.xlsx")
    header = openpyxl.load_workbook(tmp_path / "a.xlsx")["Data"][2][1 : len(AWKWARD_NAMES) + 1]
    assert [(cell.value, cell.data_type) for cell in header] == [(n, "s") for n in AWKWARD_NAMES]
