"""Answer files, the command line, and a class's worksheets."""

import io
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.practice import mark_class
from bpviz.practice.classroom import by_student, common_mistakes
from bpviz.practice.exercises import from_code
from bpviz.practice.workbooks import marks_workbook
from bpviz.practice.worksheets import class_list, worksheets
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student

HERE = Path(__file__).parent
SOURCE, ANSWERS = HERE / "updated-weight.json", HERE / "updated-weight.answers.csv"
HEADER = "epoch,pattern,layer,quantity,source,unit,value\n"
STUDENTS = ["02110001", "2110002 Siti", "=1+1", "../../x", "{=2+2}"]


@pytest.fixture(scope="module")
def archive():
    return worksheets(STUDENTS, level=2, seed=7)


@pytest.fixture
def check_text(tmp_path):
    def check(text):
        (tmp_path / "answers.csv").write_text(text, "utf-8")
        return bpviz.check(SOURCE, tmp_path / "answers.csv")

    return check


def cells(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.values)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "\ufeffMy answers\n\n" + text.upper().replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t") + "\n\nchecked twice\n",
        lambda text: text.replace("epoch,pattern,", "").replace("\n1,1,", "\n"),
        lambda text: text + text,
    ],
)
def test_a_file_saved_another_way_gets_the_same_marks(resave, check_text):
    clean, other = bpviz.check(SOURCE, ANSWERS), check_text(resave(ANSWERS.read_text()))
    assert [(m.value, m.verdict) for m in other] == [(m.value, m.verdict) for m in clean]


def test_the_order_of_the_rows_does_not_matter(check_text):
    backwards = check_text(HEADER + "\n".join(ANSWERS.read_text().splitlines()[:0:-1]))
    assert [m.verdict for m in backwards[::-1]] == [m.verdict for m in bpviz.check(SOURCE, ANSWERS)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a,b\n1,2\n", "No row names the columns"),
        (HEADER, "no rows under it"),
        (HEADER + "1,1,1,z,,1,0,68\n", "G2: .* decimal comma"),
        (HEADER + "1,1,one,z,,1,0.68\n", "C2: the layer"),
        (HEADER + "1,1,1,zz,,1,0.68\n", "D2: “zz” is not a quantity"),
        (HEADER + "1,1,1,,,1,0.68\n", "D2: .* which quantity"),
        (HEADER + "1,1,1,z,,3,0.68\n", "G2: this 2-2-1 network has no z"),
        (HEADER + "1,1,1,y,,1,0.68\n", "has no y with layer 1"),
        (HEADER + "1,1,2,dW,,1,0.68\n", "has no dW"),
        (HEADER + "2,1,1,z,,1,0.68\n", "no epoch 2"),
        (HEADER + "1,1,1,z,,1,0.68\n1,1,1,z,,1,0.7\n", "G3 answers the same line as G2"),
        (HEADER + "1,1,1,z,,1,0.68\n" * 50_001, "one check takes 50,000"),
    ],
    ids=range(12),
)
def test_a_bad_table_is_refused_with_its_cause(text, complaint, check_text):
    with pytest.raises(bpviz.InputError, match=complaint):
        check_text(text)


def test_the_command_prints_one_object_an_answer(cli):
    status, out, _ = cli("check", SOURCE, ANSWERS, "--json")
    expected = dict(
        zip(HEADER.strip().split(","), (1, 1, 1, "delta_j", None, 1, -0.002406), strict=True)
    )
    expected |= {"verdict": "wrong", "mistake": "updated_weight"}
    assert (status, len(json.loads(out))) == (0, 15)
    assert json.loads(out)[9].items() >= expected.items()


def test_the_command_names_an_unreadable_cell_in_the_chosen_language(cli, tmp_path):
    (answers := tmp_path / "a.csv").write_text(HEADER + "1,1,1,z,,1,abc\n1,1,1,z,,2,\n")
    _, out, _ = cli("check", SOURCE, answers, "--lang", "id")
    assert "G2 berisi “abc”" in out
    assert "0 salah, 1 belum dijawab, 1 tidak terbaca" in out


def test_the_command_refuses_a_missing_file(cli):
    assert cli("check", SOURCE, "nowhere.csv") == (
        2,
        "",
        "bpviz: There is no answers file “nowhere.csv”.\n",
    )


def test_a_sheet_is_marked_by_its_code_or_its_experiment_file_and_no_other(archive, cli, tmp_path):
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    first, second, *_ = sorted((tmp_path / "students").glob("*.xlsx"))
    first.write_bytes(filled(first.read_bytes(), Student(1, mistake="half", on="E")))
    own, other, *_ = sorted((tmp_path / "keys").glob("*.json"))
    assert cli("check", "worksheet", first) == cli("check", own, first)
    assert "The ½ is misplaced" in cli("check", own, first)[1]
    assert "belongs to exercise" in cli("check", other, first)[2]
    assert (
        cli("check", "worksheet", first, second)[1]
        .splitlines()[1]
        .startswith("02110001,97.4,38,1,0")
    )


def test_each_student_has_their_own_numbers_which_the_seed_fixes(archive):
    def codes(archive):
        return {cells(sheet)[0][1]: cells(sheet)[1][1] for _, sheet in blank_sheets(archive)}

    first = codes(archive)
    assert list(first) == STUDENTS
    assert len({from_code(code).key.trace.E for code in first.values()}) == len(STUDENTS)
    assert codes(worksheets(STUDENTS[1::-1], 2, 7)).items() <= first.items()
    assert not set(codes(worksheets(STUDENTS[:2], 2, 8)).values()) & set(first.values())


def test_the_keys_agree_with_work_done_from_the_worksheet(archive):
    files = zipfile.ZipFile(io.BytesIO(archive))
    assert all(name.count("/") == 1 and ".." not in name for name in files.namelist())
    keys = openpyxl.load_workbook(files.open("keys/keys.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in keys["A"][1:]] == [(s, "s") for s in STUDENTS]
    work = cells(filled(blank_sheets(archive)[0][1], Student(1, decimals=8)))[5:]
    key = dict(zip(*list(keys.values)[:2], strict=True))
    for symbol, text, *_ in work:
        assert float(text.replace(",", ".")) == pytest.approx(key[symbol], abs=1e-7)

    paper, worked = (
        "".join(docx.Document(files.open(name)).element.body.xpath("//w:t/text() | //m:t/text()"))
        for name in ("students/001-02110001-worksheet.docx", "keys/keys.docx")
    )
    assert key["Exercise code"] in paper
    assert "practice and not an exam" in paper
    assert f"{key['E']:.4f}" in worked
    assert f"{key['E']:.4f}" not in paper


def test_one_bad_sheet_does_not_stop_the_others(archive):
    students = [
        Student(1),
        Student(2, mistake="updated_weight", on="delta_in"),
        Student(3, mistake="updated_weight", on="delta_in"),
        Student(4, mistake="half", on="E"),
        Student(5),
    ]
    changes = [{"B6": "oops", "B7": None}, {}, {}, {}, {"B2": "lost"}]
    files = [
        (name, filled(blank, student, **change))
        for (name, blank), student, change in zip(
            blank_sheets(archive), students, changes, strict=True
        )
    ]
    files += [
        ("cut.xlsx", files[0][1][:900]),
        ("empty.csv", b""),
        ("plain.csv", ANSWERS.read_bytes()),
    ]
    results = mark_class(files)
    scores = {result.student or result.file: result.score for result in results}
    assert [scores[student] for student in STUDENTS] == [94.9, 94.9, 94.9, 97.4, None]  # 39 lines
    assert sum(result.problem is not None for result in results) == 4
    assert list(common_mistakes(results, "en"))[1:] == [
        ["The updated weight was used", 2],
        ["The ½ is misplaced", 1],
    ]
    assert any("B6 holds “oops”" in row[6] for row in by_student(results, "en"))
    book = openpyxl.load_workbook(io.BytesIO(marks_workbook(results, View())))
    assert book["Every line"].max_row == 1 + 4 * 39
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_a_copied_sheet_is_noted_and_deleted_rows_earn_nothing(archive):
    name, blank = blank_sheets(archive)[0]
    book = openpyxl.load_workbook(io.BytesIO(filled(blank, Student(1), B1="someone else")))
    book.active.delete_rows(16, 30)
    book.save(copy := io.BytesIO())
    results = mark_class([(name, filled(blank, Student(1))), ("copy.xlsx", copy.getvalue())])
    assert [result.score for result in results] == [100, 25.6]
    assert "“copy.xlsx” answers the same exercise" in results[0].problem.text()


def test_an_indonesian_sheet_in_setiawans_notation_is_read_back():
    (name, blank), *_ = blank_sheets(
        worksheets(["1"], 3, view=View(lang="id", notation="setiawan"))
    )
    (result,) = mark_class([(name, filled(blank, Student(1)))])  # who skips Setiawan's own lines
    assert result.marks[0].notation == "setiawan"
    assert {mark.verdict for mark in result.marks} - {"rounded"} == {"correct", "unanswered"}


def test_class_lists_as_people_paste_them():
    text = "2110001, 2110002;2110003\n\n 2110004\tSiti, S.Kom \r\nA11.2020.12345\n"
    names = ["2110001", "2110002", "2110003", "2110004 Siti, S.Kom", "A11.2020.12345"]
    assert class_list(text) == names
    for bad, cause in (
        (" \n", "no students"),
        ("7\n7", "twice"),
        (range(201), "200"),
        ("a\0", "printable"),
    ):
        with pytest.raises(bpviz.InputError, match=cause):
            class_list(bad)


def test_too_many_patterns_are_refused():
    places = [{"epoch": 1 + n // 4, "pattern": 1 + n % 4} for n in range(501)]
    answers = [place | {"layer": 2, "quantity": "E", "unit": None, "value": 1} for place in places]
    with pytest.raises(bpviz.InputError, match="cover 501 patterns"):
        bpviz.check("xor", answers)


def test_a_worksheet_keeps_each_given_number_with_its_symbol():
    with zipfile.ZipFile(io.BytesIO(worksheets(["2110001"], level=3, seed=7))) as files:
        body = docx.Document(files.open("students/001-2110001-worksheet.docx")).element.body
    lines = ["".join(line.xpath(".//m:t/text()")).strip() for line in body.xpath("//w:p")]
    previous = [line for line in lines if "prev" in line]
    assert sum(line.count("prev") for line in previous) == 12
    assert all(line.count("prev") == line.count("=") for line in previous)
