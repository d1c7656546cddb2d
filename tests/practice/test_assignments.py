"""Worksheets from a lecturer's own problem, the lines that are asked, and the newer levels."""

import io
import zipfile
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest

import bpviz
from bpviz.data.reading.table import read_grid
from bpviz.explain.notations import NOTATIONS
from bpviz.explain.steps import parse_quantity
from bpviz.explain.view import View
from bpviz.practice import exercise, mark_class
from bpviz.practice.answers import read_sheet
from bpviz.practice.assignments import assignment_of
from bpviz.practice.classroom import by_line
from bpviz.practice.exercises import from_code, with_own_weights
from bpviz.practice.workbooks import marks_workbook
from bpviz.practice.worksheets import worksheets
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student

pytestmark = pytest.mark.slow

OLD = Path(__file__).parent / "sheets_of_0_2_0"
MAZUR, XOR = bpviz.load("mazur"), bpviz.load("fausett-xor-binary")
BATCH = {"batch_size": 2, "momentum": 0}
# As Mazur prints them: w5 to w8, then w1 and w2.
PRINTED = {
    "W_new.2.1.1": "0.35891648",
    "W_new.2.2.1": "0.408666186",
    "W_new.2.1.2": "0.511301270",
    "W_new.2.2.2": "0.561370121",
    "V_new.1.1.1": "0.149780716",
    "V_new.1.2.1": "0.19956143",
}


def answered(blank, answer, **cells):
    """`answer` takes a row's pattern and its line's name."""
    book = openpyxl.load_workbook(io.BytesIO(blank))
    for _, box, _, pattern, layer, quantity, *ends in book.active.iter_rows(min_row=6):
        parts = (quantity.value, layer.value, *(end.value for end in ends))
        box.value = answer(pattern.value, ".".join("-" if p is None else str(p) for p in parts))
    for name, value in cells.items():
        book.active[name] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def paragraphs(archive, ending):
    files = zipfile.ZipFile(io.BytesIO(archive))
    name = next(name for name in files.namelist() if name.endswith(ending))
    body = docx.Document(files.open(name)).element.body
    return ["".join(p.xpath(".//w:t/text() | .//m:t/text()")) for p in body.xpath("//w:p")]


@pytest.fixture(scope="module")
def six_weights():
    return worksheets("101\n102\n103\n104", problem=MAZUR, same=True, lines=PRINTED)


@pytest.mark.parametrize(
    ("level", "score", "mistakes"), [(1, 100, []), (2, 94.9, ["updated_weight"]), (3, 48.9, [])]
)
def test_a_sheet_of_0_2_0_gets_the_mark_that_it_got_then(level, score, mistakes):
    sheet = OLD / f"level-{level}.xlsx"
    (result,) = mark_class([(sheet.name, sheet.read_bytes())])
    assert (result.student, result.score, result.mistakes) == ("2110001", score, mistakes)
    then = bpviz.train(bpviz.load(sheet.with_suffix(".json")).with_settings(max_epochs=1))
    now = from_code(result.code)
    assert list(now.key.trace.rows()) == list(then.trace(1, now.pattern).rows())
    assert len(bpviz.check("worksheet", sheet)) == len(result.marks)


def test_the_books_own_answers_get_full_marks_and_each_line_has_its_share(six_weights):
    changes = [{}, {}, {"W_new.2.1.1": "0.3178"}, {"W_new.2.1.1": None, "V_new.1.2.1": None}]
    results = mark_class(
        (name, answered(blank, lambda _, line, change=change: (PRINTED | change)[line]))
        for (name, blank), change in zip(blank_sheets(six_weights), changes, strict=True)
    )
    assert [(r.score, r.problem) for r in results] == [(s, None) for s in (100, 100, 83.3, 66.7)]
    header, first, *others = by_line(results, "en")
    assert header[:2] == ["Line", "Right (%)"]
    assert first[1:6] == [50, 2, 1, 1, 0] and "The learning rate is left out" in first[6]
    assert [row[1] for row in others] == [100, 100, 100, 100, 75]
    book = openpyxl.load_workbook(io.BytesIO(marks_workbook(results, View())))
    assert [row[1] for row in book["Share right, by line"].values][1:3] == [50, 100]


def test_the_key_works_out_just_the_asked_lines_and_only_once(six_weights):
    key, paper = (paragraphs(six_weights, name) for name in ("keys.docx", "worksheet.docx"))
    worked = [line for line in key if "new" in line]
    assert len(worked) == len([line for line in paper if "new" in line]) == 6
    assert worked[0].endswith("0.3589") and worked[0].count("=") == 2
    assert "0.3589" not in "".join(paper)
    assert len(key) < 25


@pytest.mark.parametrize("cells", [{"B4": None}, {"B4": "x"}, {"B2": "P-0"}, {"B2": "B1-1"}])
def test_a_sheet_whose_problem_was_changed_is_not_marked_by_another(six_weights, cells):
    name, blank = blank_sheets(six_weights)[0]
    (result,) = mark_class([(name, answered(blank, lambda _, line: PRINTED[line], **cells))])
    assert result.score is None and "was changed or removed" in result.problem.text()


@pytest.mark.parametrize(
    "choices", [{"level": 4}, {"level": 5}, {"problem": MAZUR, "same": True, "lines": PRINTED}]
)
def test_zeros_with_the_old_weights_copied_as_the_new_earn_next_to_nothing(choices):
    [(name, blank)] = blank_sheets(worksheets(["1"], **choices))
    (part,) = assignment_of(read_sheet(read_grid(blank))).parts

    def copied(_, line):
        return (
            f"{part.key(parse_quantity(line.replace('_new', ''))):.4f}" if "_new" in line else "0"
        )

    assert mark_class([(name, answered(blank, copied))])[0].score < 10


@pytest.mark.parametrize("copies", [False, True])
@pytest.mark.parametrize(
    "settings", [{}, {"optimizer": "rmsprop"}, {"optimizer": "traingda", "batch_size": 4}, BATCH]
)
def test_nor_do_they_where_only_the_new_weights_of_several_patterns_are_asked(settings, copies):
    problem = XOR.with_settings(error_measure="mean", **settings)
    archive = worksheets("", problem=problem, patterns=4, same=True, lines=["V_new", "W_new"])
    [(name, blank)] = blank_sheets(archive)
    first = assignment_of(read_sheet(read_grid(blank))).parts[0]

    def idle(_, line):
        return str(copies * first.key(parse_quantity(line.replace("_new", ""))))

    assert mark_class([(name, answered(blank, idle))])[0].score < 10


def test_a_batch_asks_for_new_weights_once_and_its_key_has_the_earlier_patterns():
    problem, view = XOR.with_settings(**BATCH), View(notation="ng")
    archive = worksheets("", view=view, problem=problem, patterns=2, same=True, lines="W_new")
    key, paper = (paragraphs(archive, name) for name in ("keys.docx", "worksheet.docx"))
    assert "Pattern 1: Update" not in paper and "Pattern 2: Update" in paper
    assert any("G" in line for line in key[key.index("Pattern 1") : key.index("Pattern 2")])
    rules = [line for line in paper[: paper.index("Given")] if "(new)" in line]
    assert len(rules) == 1 and "α" in rules[0]


def test_each_student_gets_the_problem_with_their_own_weights():
    problem = bpviz.load("han-kamber")
    sheets = blank_sheets(worksheets(["1", "2"], problem=problem))
    results = mark_class((name, filled(blank, Student(1))) for name, blank in sheets)
    assert [(result.score, result.problem) for result in results] == [(100, None)] * 2
    assert results[0].marks[0].expected != results[1].marks[0].expected
    own = with_own_weights(problem, "1/1")
    assert own.data is problem.data and own.settings == problem.settings
    assert all(np.array_equal(matrix, matrix.round(1)) for matrix in own.weights)


@pytest.mark.parametrize("number", range(len(bpviz.Settings.optimizer.options)))
def test_any_problems_key_is_marked_right_over_all_its_patterns(number):
    settings = bpviz.Settings(
        optimizer=bpviz.Settings.optimizer.options[number],
        hidden=[(2,), (1, 2)][number % 2],
        hidden_activation=["relu", "tanh", "sigmoid"][number % 3],
        bias=["trained", "trained", "frozen", "none"][number % 4],
    )
    view = View(notation=[*NOTATIONS][number % len(NOTATIONS)], lang=["en", "id"][number % 2])
    problem = bpviz.Experiment(bpviz.load("xor"), settings)
    archive = worksheets(["1"], view=view, problem=problem, patterns=4, lines=["error", "update"])
    files = zipfile.ZipFile(io.BytesIO(archive))
    *_, key = openpyxl.load_workbook(files.open(files.namelist()[-1])).active.values
    numbers, [(name, blank)] = iter(key[2:]), blank_sheets(archive)
    (result,) = mark_class([(name, answered(blank, lambda *_: f"{next(numbers):.6g}"))])
    assert {mark.verdict for mark in result.marks} <= {"correct", "rounded"}
    assert {(m.answer.pattern, m.notation) for m in result.marks} == {
        (pattern, view.notation) for pattern in (1, 2, 3, 4)
    }


def test_a_later_pattern_gives_its_inputs_and_none_of_the_first_patterns_answers():
    problem = bpviz.load("fausett-xor-binary")
    paper = paragraphs(worksheets("", problem=problem, patterns=2, same=True), "worksheet.docx")
    later = paper[paper.index("Then go on from your own results with pattern 2:") + 1 :]
    assert "".join(later[: later.index("Your calculation")]).count("=") == 3  # x₁, x₂ and t


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"lines": ["W_new.2.9.9"]}, "none of this problem's lines"),
        ({"problem": MAZUR, "patterns": 2}, "patterns"),
        ({"problem": bpviz.Experiment(bpviz.load("iris"), bpviz.Settings(hidden=20))}, "60"),
    ],
)
def test_what_cannot_be_set_is_refused(choices, words):
    with pytest.raises(bpviz.InputError, match=words):
        worksheets(["1"], **choices)


@pytest.mark.parametrize("seed", range(3))
def test_level_4_is_relu_softmax_and_cross_entropy_with_one_unit_off(seed):
    trace = exercise(4, seed).key.trace
    z = np.maximum(0, np.r_[1, trace.x] @ trace.V)
    powers = np.exp(np.r_[1, z] @ trace.W)
    assert pytest.approx(-np.log(powers / powers.sum()) @ trace.t) == trace.E
    assert (z == 0).sum() == 1 and z[z > 0].min() >= 0.05


@pytest.mark.parametrize("seed", range(3))
def test_level_5_is_adams_second_step_from_friendly_weights(seed):
    drawn = exercise(5, seed)
    assert (drawn.run.settings.optimizer, drawn.pattern) == ("adam", 2)
    for layer in drawn.key.trace.layers:
        assert layer.weights == pytest.approx(layer.weights.round(1), abs=1e-9)
        assert layer.previous_state["m"].all()
