"""A sheet's question, marks and corrections, without a browser."""

from bpviz.workspace.forms import Upload
from bpviz.workspace.saving import Saver, pack
from bpviz.workspace.sheet import marked_sheet
from bpviz.workspace.tables import bring_file, change_role, change_rows, read_otherwise, readout
from bpviz.workspace.workspace import Workspace

ROWS = "".join(f"P{n}x,{n % 7}.5,{n * n % 11},{8888 if n == 2 else n % 5}.0\n" for n in range(14))


def with_table(rows=ROWS):
    work = Workspace()
    work.select("iris")
    bring_file(work, Upload("t.csv", f"Title\nNama,a,b,c\n{rows}Sumber: kami".encode()))
    return work


def marks(work):
    return marked_sheet(readout(work), work.experiment.data)


def test_nothing_trains_on_a_guess():
    work = with_table()
    assert (work.experiment.data.name, readout(work).candidates()[0]) == ("iris", "c")
    read_otherwise(work, target="a")
    assert marks(work).roles == ["id", "target", "input", "input"]
    assert marks(work).row_marks[:5] == ["skipped", "header", "data", "data", "incomplete"]
    change_role(work, "a", "input")
    assert readout(work).asks and work.experiment.data.target_names == ("a",)


def test_corrections_add_up_and_outlast_a_restore():
    work = with_table()
    read_otherwise(work, target="a")
    change_rows(work, "3-4", keep=False)
    change_rows(work, "4-5", keep=True)
    assert "Row 5 lacks a value" in work.messages[0].text()
    change_role(work, "b", "id")
    change_role(work, "Nama", "unused")
    saver = Saver()
    index = saver.index(work)
    again = Saver().restore(index, {name: pack(part) for name, part in saver.parts.items()})
    data = again.experiment.data
    assert (data.sheet_rows, list(data.ids), data.input_names) == ("4,6-16", ["b"], ("c",))
    assert (again.entry.identity, marks(again)) == (work.entry.identity, marks(work))
    assert data.description == work.experiment.data.description


def test_the_same_numbers_under_other_names_are_another_run():
    one, other = with_table(), with_table(ROWS.replace("P", "Q"))
    for work in (one, other):
        read_otherwise(work, target="a")
    assert one.entry.identity != other.entry.identity
