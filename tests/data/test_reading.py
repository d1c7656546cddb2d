"""Files as people save them read like the clean one, or stop with the cause."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.data.reading.choices import Reading
from bpviz.sources.tables import read_dataset

ROWS = ["5.1,1200,café", "4.9,950,teh", "6.25,13400,café", "-0.5,7,teh", "5,2500,teh"]
CLEAN = "\n".join(["long,mass,kind", *ROWS]) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
BODY = "\n".join(ROWS)


def each_line(change, text=CLEAN):
    return "\n".join(change(n, line) for n, line in enumerate(text.splitlines()))


def notes(data):
    return " ".join(note.text() for note in data.notes)


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\t950", "\t\t950"),
    "spaces": CLEAN.replace(",", "   "),
    "header by spaces, rows by tabs": '"long" "mass"  "kind"\n' + BODY.replace(",", "\t"),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("13400", "13.400"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("13400", '"13,400"'),
    "thousands spaces": EUROPEAN.replace("13400", "13\u00a0400"),
    "rupiah": EUROPEAN.replace("1200", "Rp 1.200,-").replace("950", "Rp950").replace(";7", ";Rp 7"),
    "typeset minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-0.5", "(0.5)"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + EUROPEAN,
    "titles": "Table 4.1, drinks\nBogor, 2020\n\n" + CLEAN,
    "padded titles": "Drinks;;\n;;\n" + EUROPEAN,
    "units": CLEAN.replace("kind\n", "kind\n(cm),(g),\n"),
    "group names": "size,,answer\n" + CLEAN,
    "merged header": "size,,kind\nlong,mass,\n" + BODY,
    "empty rows and columns": each_line(lambda _, line: f",{line.replace(',', ',,', 1)},\n,,,,"),
    "total and source": CLEAN + "Total,18057,\nSumber: BPS\n",
    "average": CLEAN + "Rata-rata,3611.4,\n",
    "header again": CLEAN.replace(ROWS[2], "long,mass,kind\n" + ROWS[2]),
    "label spellings": CLEAN.replace("950,teh", "950, TEH ").replace("400,café", "400,cafe\u0301"),
    "row numbers": each_line(lambda n, line: f"{n or 'No.'},{line}"),
    "R's row names": each_line(lambda n, line: f'"{n or ""}",{line}'),
    "R's write.table": each_line(lambda n, line: f'"{n}" {line}' if n else line).replace(",", " "),
    "an ID last": each_line(lambda n, line: f"{line},{n * 7919 % 101 or 'sampleId'}"),
    "names": each_line(
        lambda n, line: f"{['who', 'Ani', 'Budi', 'Citra', 'Dedi', 'Eka'][n]},{line}"
    ),
    "a remark": each_line(lambda n, line: f"{line},{'checked' if n else 'Remarks'}"),
    "a minus at the end": CLEAN.replace("-0.5", "0.5-"),
    "Markdown": each_line(lambda _, line: f"| {line.replace(',', ' | ')} |").replace(
        "kind |", "kind |\n|---|---|---|"
    ),
    "semicolons inside a text": each_line(lambda n, line: f"{'u;v' if n else 'tags'},{line}"),
    "a constant": each_line(lambda n, line: f"{3 if n else 'same'},{line}"),
    "missing marks": CLEAN + "NA,1,teh\n1.5,-,teh\n?,2,teh\n2.5,#DIV/0!,teh\n1.5,3,\n",
    "a first row of missing marks": CLEAN.replace("kind\n", "kind\nNA,NA,teh\n"),
    "ARFF": "% note\n@RELATION r\n@attribute long real\n@ATTRIBUTE 'mass' NUMERIC\n"
    "@attribute kind {café,teh}\n@data\n% note\n" + BODY.replace("teh", "'teh'") + "\n?,1,teh",
}


@pytest.mark.parametrize("kind", SAME)
def test_reads_like_the_clean_file(read, kind):
    data = read(SAME[kind])
    assert data.inputs.tolist() == [[5.1, 1200], [4.9, 950], [6.25, 13400], [-0.5, 7], [5, 2500]]
    assert (data.input_names, data.target_names) == (("long", "mass"), ("kind",))
    assert (data.classes, data.labels.tolist()) == (("café", "teh"), [0, 1, 0, 1, 1])


STOPS = {
    "": "empty",
    " \n,,\n": "empty",
    "a,b,c\n": "No rows",
    b"\x89PNG\r\n\x1a\n" + bytes(range(256)): "not a table",
    b"%PDF-1.7\n1 0 obj\n": "not a table",
    b"PK\x03\x04 cut short": "workbook",
    "a,k\n1.5,x\n2.5,x\n3.5,x": "Every row of “k” is “x”",
    "a,t\n1.5,2.5\n2.5,2.5\n3.5,2.5": "“t” never changes",
    CLEAN.replace("4.9", "inf"): "Cell A3 .* infinite",
    CLEAN.replace("950", "1e999"): "Cell B3 .* infinite",
    CLEAN.replace("950", "about 950"): "Cell B3 of “mass” is “about 950”",
    CLEAN.replace("950", "95O"): "Cell B3 of “mass” is “95O”",
    CLEAN.replace("5.1", "oops"): "Cell A2 of “long” is “oops”",
    CLEAN.replace("4.9", "4,9"): "Row 3 has 4 cells",
    CLEAN.replace("950,teh", '950,"teh'): "Row 3 opens a quotation mark",
    CLEAN.replace("4.9", "04-Sep"): "Cell A3 .* a date where a number should be",
    "a;b;k\n05.01;3;x\n04.09;2;y\n": "Cell A2 of “a” is “05.01”, a time",
    "a;b;k\n05:01:00;3;x\n04:09:00;2;y\n": "Cell A2 .* a time",
    "a;b;k\n1.234;3;x\n5.678;2;y\n": "Cell A2 .* decimal mark or a thousands mark",
    "a,k\n1.250,x\n950,y\n12.500,x": "Cell A2 .* decimal mark or a thousands mark",
    "a,k\n5%,x\n0.07,y\n8%,x": "Cell A3 .* another unit",
    "a,k\n5 kg,x\n700 g,y\n8 kg,x": "Cell A3 .* another unit",
    "d,v\n2020-01,about 5\n2020-02,6\n2020-03,7\n2020-04,5": "Cell B2",
    "a b k\n1 2 x\n3 y\n5 6 x\n7 8 y": "Row 3 has 2 cells",
    "Dear reader\nthis is only a letter\nwith no table at all": "Every row of",
    "a,label\n" + "".join(f"{n}.5,c{n % 51}\n" for n in range(200)): "limit of 50 classes",
    "\n".join(",".join([f"{n}.5"] * 202) for n in range(3)): "1 to 200 inputs, not 201",
    "a,t\n" + "1,2\n" * 100_001: "limit of 100,000 rows",
    " " * 1_000_000 + "x": "No rows",
    "@relation r\n" + "@attribute a real\n" * 100_000 + "@data\n1": "more than 500 columns",
    "a," * 400 + "\n1,2" * 99_000: "10,000,000 cells",
    "1," * 100_000: "more than 500 columns",
    b"1" * 20_000_001: "limit of 20 MB",
}


@pytest.mark.parametrize("case", range(len(STOPS)))
def test_stops_with_the_cause(read, case):
    content, cause = list(STOPS.items())[case]
    with pytest.raises(bpviz.InputError, match=cause) as stop:
        read(content)
    assert stop.value.message.text("id") != str(stop.value)


def test_the_user_settles_an_ambiguous_mark(read):
    text = "a;k\n1.234;x\n5.678;y\n"
    assert read(text, decimal_mark="point").inputs.tolist() == [[1.234], [5.678]]
    assert read(text, decimal_mark="comma").inputs.tolist() == [[1234], [5678]]
    assert read(text.replace(";", ",")).inputs.tolist() == [[1.234], [5.678]]


def test_files_without_a_header(read):
    assert len(read(BODY)) == 5
    counted = read("4,2,low,high\n1.5,2,0\n2.5,1,1\n3.5,2,1\n.5,7,0\n")
    assert (counted.classes, counted.inputs[:, 0].tolist()) == (
        ("low", "high"),
        [1.5, 2.5, 3.5, 0.5],
    )
    class_first = read("".join(f"{n // 4 + 1},{n}.5,{n * n}.25\n" for n in range(12)))
    assert class_first.classes == ("1", "2", "3")


def test_a_table_of_labels_alone_is_one_hot(read):
    data = read("sky,wind,play\nsun,no,yes\nrain,no,no\nsun,None,yes\nrain,None,no\n")
    assert data.input_names == ("sky=rain", "sky=sun", "wind=no", "wind=None")
    assert data.inputs.tolist() == [[0, 1, 1, 0], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1]]


def test_the_user_is_told_what_was_left_out(read):
    assert "“No.” is left out: it is a row number" in notes(read(SAME["row numbers"]))
    assert "5 of 10 rows are left out" in notes(read(SAME["missing marks"]))
    assert "“teh” = “TEH”" in notes(read(SAME["label spellings"]))
    assert "never tested: “kopi”" in notes(read(CLEAN + f"{BODY}\n" * 2 + "1.5,2,kopi"))
    assert "8888" in notes(read("a,t\n1.5,2.5\n8888,3.5\n2.5,1.5\n"))


def test_a_total_without_a_label_is_skipped_and_a_label_like_one_is_not(read):
    assert len(read("a,t\n1.5,2\n2.5,3\n3,7\n1,5\n2,4.5\n10,21.5")) == 5
    assert len(read("what,a,k\nJumlah anak,1.5,x\nB,2,y\nB,3,x\nC,2,y")) == 4


PROVINCES = [f"Prov {chr(65 + n)};{100 + n * 7 % 12};{200 + n * n}" for n in range(12)]


@pytest.mark.parametrize(
    ("row", "rows", "said"),
    [
        ("INDONESIA;1266;2906", 12, "Skipped as a total"),
        ("INDONESIA;1267;2904", 12, "Skipped as a total"),  # the provinces are rounded
        ("Jawa;1400;3000", 13, "is kept as data"),
        ("Jawa;1275;2915", 13, "is kept as data"),
        ("Jawa;400;2906", 13, "is kept as data"),
        ("Total;1400;3000", 12, "Skipped as a title, unit, total"),
    ],
)
def test_only_a_row_of_sums_is_a_total(read, row, rows, said):
    for lines in ([*PROVINCES, row], [row, *PROVINCES]):
        data = read("\n".join(["where;a;v", *lines]))
        assert len(data) == rows
        assert said in notes(data)


def test_a_doubling_series_keeps_its_last_value(read):
    assert read("v\n1\n1\n" + "\n".join(str(2**n) for n in range(1, 12))).targets[-1] == 2048


def test_a_total_in_a_later_column_has_to_add_up(read):
    text = "a;b;t\nx;p;1.5\nx;q;2\nx;Total;3.5\ny;p;4\ny;q;2.5\ny;Total;6.5"
    assert read(text).targets[:, 0].tolist() == [1.5, 2, 4, 2.5]
    assert len(read(text.replace("6.5", "1"))) == 6


@pytest.mark.parametrize(("name", "off"), [("T", 0), ("y", -1), ("kelas_no", 0)])
def test_one_hot_targets_are_classes(read, name, off):
    text = f"x;{name}1;{name}2;{name}3" + "".join(
        f"\n{n % 3 + n / 100};" + ";".join(str(1 if k == n % 3 else off) for k in range(3))
        for n in range(30)
    )
    data = read(text)
    assert data.classes == (f"{name}1", f"{name}2", f"{name}3")
    assert data.labels.tolist() == [0, 1, 2] * 10
    assert read(text, task="numbers").targets.shape == (30, 3)
    targets_first = "\n".join(";".join(line.split(";")[::-1]) for line in text.split("\n"))
    assert read(targets_first).classes == data.classes[::-1]
    assert read(text + "\n0.5;1;1;1", target="2,3,4").classes is None


def test_only_a_year_column_loses_its_marks(read):
    data = read("Tahun lahir,x,k\n2.009,2.009,a\n2.01,2.01,b\n1.998,1.998,a")
    assert data.inputs.T.tolist() == [[2009, 2010, 1998], [2.009, 2.01, 1.998]]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Waktu", ["5 min", "7 min", "9 min"]), ("Periode", ["Harian", "Bulanan", "Tahunan"])],
)
def test_durations_are_inputs_and_no_subtotals(read, name, cells):
    rows = "".join(f"\n{2000 + n // 3};{cells[n % 3]};{n},5" for n in range(12))
    data = read(f"Tahun;{name};v{rows}")
    assert (len(data), data.window) == (12, 0)


@pytest.mark.parametrize(
    "form", ["{}", "Rp {}", "Rp.{},-", "{} kg", "{} %", "{} m2", "{}e0", "€\u00a0{}", "()", "-"]
)
@pytest.mark.parametrize("marks", [",.", ".,"])
@pytest.mark.parametrize("decimals", [0, 2])
def test_a_long_column_with_marks_and_units_gives_its_numbers(read, form, marks, decimals):
    random = np.random.default_rng(0)
    values = (random.normal(size=1200) * 10.0 ** random.integers(0, 8, 1200)).round(decimals)
    cells = [f"{v:,.{decimals}f}".translate(str.maketrans(",.", marks)) for v in values]
    if "{}" not in form:  # an accountant's ways with a minus
        minus = "({})" if form == "()" else "{}-"
        cells, form = [minus.format(c[1:]) if c[0] == "-" else c for c in cells], "{}"
    rows = "".join(f"\n{form.format(cell)};{'ab'[n % 2]}" for n, cell in enumerate(cells))
    text = f"x;k{rows}\n-;a\n#DIV/0!;b\n...;a"
    assert read(text).inputs[:, 0].tolist() == values.tolist()
    with pytest.raises(bpviz.InputError, match="A1205"):
        read(text + "\nlost;a")


def test_choices_win(read):
    text = SAME["row numbers"] + "\n6,2.5,,teh"
    assert len(read(text)) == 5
    assert len(read(text, leave_out="mass")) == 6
    assert read(text, inputs="No.,long").input_names == ("No.", "long")
    both = read(text, target=["LONG", 3])
    assert (both.task, both.target_names) == ("numbers", ("long", "mass"))
    assert both.input_names == ("kind=café", "kind=teh")
    assert read("1,2\n1.5,x\n2.5,y\n", header_row=1).input_names == ("1",)
    with pytest.raises(bpviz.InputError, match=r"no column “weight”.*“mass”"):
        read(text, target="weight")


@pytest.mark.parametrize(
    ("header", "last", "targets", "task"),
    [
        ("a,b,c", lambda n: n % 3, ("c",), "classes"),
        ("a,b,c", lambda n: n * n, ("c",), "numbers"),
        ("a,b,c", lambda n: n % 3 + 0.5, ("c",), "numbers"),
        ("target,b,c", lambda n: n % 3, ("target",), "numbers"),
        ("a,y1,y2", lambda n: n * n, ("y1", "y2"), "numbers"),
        ("a,b,date", lambda n: f"2020-01-{n + 1:02}", ("b",), "numbers"),
    ],
)
def test_target_and_task(read, header, last, targets, task):
    data = read(header + "".join(f"\n{n * 7 % 11}.5,{n}.25,{last(n)}" for n in range(24)))
    assert (data.target_names, data.task) == (targets, task)


def test_a_shuffled_row_number_is_no_input(read):
    data = read("a,n,k" + "".join(f"\n{n % 7}.5,{n * 7 % 30},{n // 15}" for n in range(30)))
    assert data.input_names == ("a",)


@given(
    st.lists(
        st.lists(st.integers(-(10**9), 10**9), min_size=2, max_size=2), min_size=2, max_size=12
    ),
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_way_of_writing_numbers_gives_them_back(cents, separator, marks, grouped, encoding):
    def cell(amount):
        text = f"{amount / 100:{',' * grouped}.2f}".translate(str.maketrans(",.", marks))
        return f'"{text}"' if separator in text else text

    rows = [[*map(cell, row), "ab"[n % 2]] for n, row in enumerate(cents)]
    text = "\n".join(separator.join(row) for row in [["é", "b", "k"], *rows])
    data = read_dataset(text.encode(encoding), Reading(inputs=["é", "b"]))
    np.testing.assert_array_equal(data.inputs, np.array(cents) / 100)


PIECES = [
    *',,,;\t\n\n\n" .-%',
    "1",
    "2.5",
    "1.234",
    "0",
    "a",
    "b",
    "NA",
    "Jan",
    "2020",
    "id",
    "05.01",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PIECES, "2020-01", "total", "tahun", "1e5", "é"]), max_size=40))
def test_any_text_gives_usable_data_or_a_message(pieces):
    try:
        data = read_dataset("".join(pieces).encode(), Reading())
    except bpviz.InputError as error:
        assert error.message.text("id")
    else:
        assert np.isfinite(data.inputs).all()
        assert all(note.text("id") for note in data.notes)


@pytest.mark.parametrize("lower", [("Sem 1", "Sem 2"), ("1", "2")])
@pytest.mark.parametrize("header_row", [None, 3])
def test_a_header_whose_lower_row_is_mostly_empty(read, lower, header_row):
    head = f"DATA;;;;;\nNo;Nama Mahasiswa;IP;;SKS;Lulus\n;;{';'.join(lower)};;"
    rows = "".join(
        f"\n{n + 1};Ani {chr(65 + n % 13)};3,{n};2,{n % 7};{n * n};{'yt'[n % 2]}" for n in range(40)
    )
    data = read(head + rows, header_row=header_row)
    assert (len(data), data.input_names, data.target_names) == (40, (*lower, "SKS"), ("Lulus",))


def test_names_that_the_reader_made_up_are_translated(read):
    data = read(BODY)
    assert [data.spell(name, "id") for name in data.input_names] == ["kolom 1", "kolom 2"]


def test_an_unnamed_column_is_named_in_the_readers_language(tmp_path):
    path = tmp_path / "bare.csv"
    path.write_text("".join(f"{n % 7}.5,3,{n % 5}.25,{'ab'[n % 2]}\n" for n in range(30)))
    notes = " ".join(note.text("id") for note in bpviz.load(path).notes)
    assert "“kolom 2”" in notes and "column" not in notes
    assert bpviz.load(path, target="kolom 3").target_names == ("column 3",)


def test_an_indonesian_column_name_is_not_taken_for_a_place(read):
    from_column_b = "".join(f",{n % 7}.5,{n % 3}.1,{n % 5}.25,{n % 11}.5\n" for n in range(30))
    assert read(from_column_b, target="kolom 3").target_names == ("column 3",)


def test_a_last_column_of_repeated_names_is_the_target(read):
    rows = "".join(f"\n{n % 2},{n % 3 % 2},{n % 5 % 2},P{'abcdefgh'[n % 8]}" for n in range(24))
    assert read(f"G1,G2,G3,Nama Penyakit{rows}").target_names == ("Nama Penyakit",)


def test_a_first_row_of_labels_without_its_numbers_is_no_lower_header(read):
    rows = "".join(f"\n{'xz'[n % 2]},{'yw'[n % 3 % 2]},{n}.5,{'ab'[n % 2]}" for n in range(20))
    assert [f.name for f in read(f"a,,c,k\nx,y,NA,{rows}").features] == ["a", "column 2", "c"]


def test_an_empty_file_gets_one_message_and_no_warning(read, caplog):
    with pytest.raises(bpviz.InputError, match="empty"):
        read(b"")
    assert not caplog.records


def test_a_repeated_header_is_skipped_under_a_title_of_two_cells(tmp_path):
    header, rows = (
        ",a,b,kind\n",
        "".join(f"{n % 4}.5,{n % 7},{n % 5},{'xy'[n % 2]}\n" for n in range(9)),
    )
    path = tmp_path / "joined.csv"
    path.write_text("Year:,2020,,\n" + header + rows + header + rows)
    assert len(bpviz.load(path, header_row=2)) == 18
