"""Kinds of real files, each in several spellings, and the user's corrections to a guess."""

import io
import json
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.data.reading.choices import Reading
from bpviz.data.reading.description import lines_in, spans
from bpviz.data.reading.numerals import Shapes, read_numeral
from bpviz.data.reading.patterns import make_dataset
from bpviz.data.reading.table import read_grid, read_table
from bpviz.data.reading.unfolding import unfolded
from bpviz.data.series import series_values
from bpviz.explain.preparation import patterns_table
from bpviz.sources.experiment_file import read_experiment, write_experiment
from bpviz.sources.tables import read_dataset
from tests.export.tools import libreoffice

A, B, C = np.random.default_rng(0).uniform(10, 90, (3, 48)).round(1).tolist()
KIND = ["x", "y", "y", "x", "y"] * 10
DAYS = [d for n in range(70) if (d := date(2021, 9, 1) + timedelta(n)).weekday() < 5][:48]
BULAN = "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember"


def table(header, row, count=40):
    return "\n".join([header, *map(row, range(count))]).strip("\n") + "\n"


def notes(data):
    return " ".join(note.text() for note in data.notes)


def names(data):
    return [feature.name for feature in data.features]


def quick(data):
    return bpviz.train(data, bpviz.Settings(max_epochs=2))


def rupiah(value):
    return f"{value:,.0f}".replace(",", ".")


MARKETS = {
    "Yahoo": table(
        "Date,Open,High,Low,Close,Adj Close,Volume",
        lambda n: f"{DAYS[n]},{B[n]},{C[n]},{B[n] - 1},{A[n] * 100:.0f},{A[n]},{n * n}",
    ),
    "Yahoo's page": table(
        "Date\tOpen\tHigh\tLow\tClose*\tAdj Close**\tVolume",
        lambda n: f"{DAYS[39 - n]:%b %d, %Y}\t{B[n]}\t{C[n]}\t3\t{A[39 - n] * 100:,.2f}\t4.5\t-",
    ),
    "yfinance": table(
        "Price,Close,High,Low,Open,Volume\nTicker,X.JK,X.JK,X.JK,X.JK,X.JK\nDate,,,,,",
        lambda n: f"{DAYS[n]} 00:00:00-05:00,{A[n] * 100:.0f},{B[n]},{C[n]},{B[n]},{n * n}",
    ),
    "investing.com": table(
        "Date,Price,Open,High,Low,Vol.,Change %",
        lambda n: (
            f'{DAYS[39 - n]:%m/%d/%Y},"{A[39 - n] * 100:,.2f}",{B[n]},{C[n]},'
            f"2.5,{n}.2{'KM'[n % 2]},{n}.1%"
        ),
    ),
    "investing.com in Indonesian": table(
        "Tanggal,Terakhir,Pembukaan,Tertinggi,Terendah,Vol.,Perubahan%",
        lambda n: (
            f"{DAYS[39 - n]:%d/%m/%Y},{rupiah(A[39 - n] * 100)},1.200,1.300,1.100,"
            f'"{n},2M","{n},15%"'
        ),
    ),
}


@pytest.mark.parametrize("kind", MARKETS)
def test_a_market_export_is_its_closing_price_as_a_series(read, kind):
    data = read(MARKETS[kind])
    assert series_values(data).tolist() == [round(value * 100) for value in A[:40]]
    assert next(iter(data.ids.values()))[-1] == str(DAYS[39])


def grid(header, side):
    return table(header, lambda n: ";".join([side(n), *map(str, A[12 * n : 12 * n + 12])]), 4)


def by_year(header):
    return table(header, lambda m: ";".join([BULAN.split()[m], *map(str, A[m::12])]), 12)


MONTHS = "Tahun;" + BULAN.replace(" ", ";")
ENGLISH = [f"{name}/{date(2000, n, 1):%B}" for n, name in enumerate(BULAN.split(), start=1)]
GRIDS = {
    "2018*": by_year("Bulan;2015;2016;2017 r);2018*"),
    "2018**)": by_year("Penumpang\n;Tahun;;;\nBulan;2015;2016;2017*);2018**)")
    + "*) Angka sementara",
    "Tahun 2015": by_year("Bulan;Tahun 2015;Tahun 2016;Thn. 2017;TAHUN 2018"),
    "Panen 2015": by_year("Bulan;Panen 2015;Panen 2016;Panen 2017;Panen 2018"),
    "2018* down": grid(MONTHS, lambda n: f"{2015 + n}{'*' * (n == 3)}"),
    "Tahun 2015 down": grid(MONTHS.replace("Tahun", "Periode"), lambda n: f"Tahun {2015 + n}"),
    "2.015e3": grid(MONTHS, lambda n: f"{2015 + n:.3e}").replace(".", ",").replace("2,01", "2.01"),
    "Agst": grid(MONTHS.replace("Agustus", "Agst"), lambda n: str(2015 + n)),
    "two languages": grid(";".join(["Tahun/Year", *ENGLISH]), lambda n: str(2015 + n)),
    "1 to 12": grid("Tahun;" + ";".join(map(str, range(1, 13))), lambda n: str(2015 + n)),
    "one row": "\n".join(
        [
            "Wilayah;" + ";".join(str(2015 + n // 12) * (n % 12 == 0) for n in range(48)),
            ";" + ";".join(BULAN.split() * 4),
            "Indonesia;" + ";".join(map(str, A)),
        ]
    ),
}


@pytest.mark.parametrize("kind", GRIDS)
def test_a_statistics_office_grid_keeps_every_period(read, kind):
    data = read(GRIDS[kind])
    assert (series_values(data).tolist(), data.calendar.label(47)) == (A, "2018-12")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (by_year("Bulan;2015;2016;2016;2017"), "same period .cells C1 and D1"),
        (by_year("Bulan;2015;2016;2018;2019"), "between cells C1 and D1"),
        (grid(MONTHS, lambda n: str(2015 + n - (n > 2))), "same period .cells A4 and A5"),
        (table("Tahun,v", lambda n: f"{1980 + n + (n > 5)},{A[n]}"), "between cells A7 and A8"),
        (table("Tahun,v", lambda n: f"{1980 + n - (n > 5)},{A[n]}"), "cells A7 and A8"),
        (table("Minggu,v", lambda n: f"{1 + n + (n > 5)},{A[n]}"), "between cells A7 and A8"),
        (table("d,v", lambda n: f"{DAYS[0] + timedelta(n + (n > 5))},{A[n]}"), "A7 and A8"),
    ],
)
def test_a_repeated_or_missing_period_stops_with_its_cell(read, text, cause):
    with pytest.raises(bpviz.InputError, match=cause):
        read(text)


def test_a_gap_is_filled_from_earlier_values_when_asked(cli, read, saved):
    text = "Tahun,v\n2010,1.5\n2011,-\n2012,3.5\n2014,7\n2015,2\n2016,4\n2017,5\n2018,6"
    data = read(text, fill_gaps=True)
    assert series_values(data).tolist() == [1.5, 1.5, 3.5, 3.5, 7, 2, 4, 5, 6]
    assert (data.calendar.label(8), "before each: 2" in notes(data)) == ("2018", True)
    assert cli("train", saved(text))[0] == 2
    assert cli("train", "--fill-gaps", saved(text), "--max-epochs", 1)[0] == 0


@pytest.mark.parametrize("code", ["8888", "9999", "-999", "8888.0"])
def test_weather_codes_are_missing_and_a_legend_is_skipped(read, code):
    rows = table(
        "Tanggal,RR,Tn,Tavg", lambda n: f"{DAYS[n]},{code if n == 4 else A[n]},{B[n]},{C[n]}"
    )
    legend = table("Keterangan :\n8888,tidak terukur", lambda n: f"k{n},: arti ke {n}", 15)
    data = read("ID WMO,: 96745\n\n" + rows + "\n" + legend)
    assert (len(data), data.target_names, data.targets.max() < 100) == (39, ("RR",), True)
    assert len(read(rows, missing=())) == 40


def test_a_long_table_loses_its_totals_too(read):
    rows = table("a,b,k", lambda n: f"{A[n % 48]},{B[n % 47]},{KIND[n % 5]}", 6000)
    data = read(rows + "Rata-rata,50,\nTotal,300000,")
    assert (len(data), data.description.layout.skipped) == (6000, {"total": "6002-6003"})


def test_9999_among_prices_is_a_price(read):
    assert len(read(table("a,price", lambda n: f"{A[n]},{9999 if n == 4 else A[n] * 100}"))) == 40


PLACES = table("Desa,a,b,k", lambda n: f"Desa {n}x,{A[n]},{B[n]},{KIND[n]}", 20)


@pytest.mark.parametrize(
    "name", ["Sumberejo", "Sumber Rejo", "Max", "Min Ho", "Total Jaya", "Catatan"]
)
def test_a_complete_row_is_never_a_footnote(read, saved, name):
    text = PLACES + f"{name},50,50,x\n"
    data = read(text)
    assert (len(data), data.ids["Desa"][-1]) == (21, name)
    new = saved(f"Desa,a,b\nAni,20,30\n{name},50,50", "new.csv")
    assert bpviz.predict(quick(data), new)["Desa"].tolist() == ["Ani", name]


def test_rows_of_statistics_are_skipped_and_can_be_taken_back(read):
    text = PLACES + f"Max,{max(A[:20])},{max(B[:20])},x\nMin,{min(A[:20])},{min(B[:20])},x\n"
    assert (len(read(text)), "row 22-23" in notes(read(text))) == (20, True)
    assert read(text, keep_rows=22, skip_rows="2-4,6").sheet_rows == "5,7-22"
    with pytest.raises(bpviz.InputError, match="no row 99"):
        read(text, skip_rows=99)


@pytest.mark.parametrize(
    ("header", "parts", "whole", "rows"),
    [
        ("Provinsi", "Aceh,Riau,Bali,Jawa Barat,Papua,Banten", "INDONESIA", 6),
        ("Wilayah", "Kab. A,Kab. B,Kab. C,Kota D,Kota E,Kab. F", "Jawa Timur", 6),
        ("Negara", "Laos,Malaysia,Brunei,Vietnam,Thailand,Filipina", "Indonesia", 7),
    ],
)
def test_the_whole_is_a_total_even_where_rates_do_not_add_up(read, header, parts, whole, rows):
    regions = [*parts.split(","), whole]
    data = read(table(f"{header};2018;2019*", lambda n: f"{regions[n]};{A[n]};{B[n]}", 7))
    assert (len(data), data.target_names) == (rows, ("2019*",))


@pytest.mark.parametrize(
    "between", ["\nskala 0-1\na,b,t", "\n\np,q,r", "Hasil\na,b,t", "\nTabel 2"]
)
def test_a_second_table_is_not_joined_to_the_first(read, between):
    first = table("a,b,t", lambda n: f"{A[n]},{B[n]},{C[n]}", 20)
    data = read(first + between + "".join(f"\n0.{n},0.5,0.{n}" for n in range(20)))
    assert (data.targets[:, 0].tolist(), "second table" in notes(data)) == (C[:20], True)


@pytest.mark.parametrize("labels", [["p", "q", "r"], ["1", "2", "3"]])
def test_a_class_written_once_a_group(read, labels):
    data = read(
        table("a,b,class", lambda n: f"{A[n]},{B[n]},{labels[n // 10] * (n % 10 == 0)}", 30)
    )
    assert data.labels.tolist() == [0] * 10 + [1] * 10 + [2] * 10


@pytest.mark.parametrize(
    ("name", "cell", "why"),
    [
        ("Ticket", lambda n: f"PC {n * 731}" if n % 4 == 0 else 17000 + n * n, "ID"),
        ("Karcis", lambda n: f"A/5 {n * 731}" if n % 4 == 0 else 17000 + n * n, "different texts"),
        ("again", lambda n: C[n] + (n == 3), "copy of the target"),
        ("scaled", lambda n: round((C[n] - 10) / 80, 4), "copy of the target"),
        ("volume", lambda n: n * n % 17 if n % 5 > 1 else "", "gaps would cost"),
    ],
)
def test_a_column_that_would_spoil_the_rest_is_left_out_with_a_note(read, name, cell, why):
    text = table(f"a,{name},b,t", lambda n: f"{A[n]},{cell(n)},{B[n]},{C[n]}")
    data = read(text)
    assert (len(data), names(data), why in notes(data)) == (40, ["a", "b"], True)
    assert names(read(text, add_inputs=name)) == ["a", name, "b"]


def test_what_is_an_id_and_what_only_counts_up(read):
    assert names(read(table("", lambda n: f"{1000025 + n**3 * 7},{A[n]},{KIND[n]}"))) == [
        "column 2"
    ]
    assert names(read(table("hours,b,t", lambda n: f"{n + 1},{A[n]},{C[n]}", 10))) == ["hours", "b"]


def test_question_marks_among_labels(read):
    def votes(every):
        return read(
            table("v,a,k", lambda n: f"{'yn'[n % 2] if n % every else '?'},{A[n]},{KIND[n]}")
        )

    assert (len(votes(3)), votes(3).categories["v"]) == (40, ("n", "y", "?"))
    assert (len(votes(20)), votes(20).categories["v"]) == (38, ("n", "y"))
    assert bpviz.predict(quick(votes(3)), ["?", 50])["k"].notna().all()


@pytest.mark.parametrize(
    "text",
    [
        "This is a letter to you.\nIt has five lines in all.\nNone of them is a row.\n"
        "They are all of equal size.\nPlease do not train on it.",
        "Pagi ini hujan, jalan macet\n"
        "Kami tiba terlambat, dosen menunggu\nKuliah dimulai, semua diam\n"
        "Tugas dikumpulkan, nilai keluar\nSore hari cerah, kami pulang",
    ],
)
def test_prose_is_no_table(read, text):
    with pytest.raises(bpviz.InputError, match="running text"):
        read(text)


@given(st.permutations(range(3)), st.sampled_from(["Survived", "kind", "harga", "c"]))
def test_reordering_columns_never_changes_the_target_in_silence(order, name):
    columns = [["a", *A], ["b", *B], [name, *(KIND[:48] if name in ("Survived", "kind") else C)]]
    text = "\n".join(",".join(str(columns[c][n]) for c in order) for n in range(49))
    try:
        data = read_dataset(text, Reading())
    except bpviz.InputError as stop:
        assert f"columns are “{name}”" in str(stop)
    else:
        assert name in ("c", *data.target_names)
        assert f"“{data.target_names[0]}” is taken as the target" in notes(data)


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_means_what_it_shows(tmp_path, ending):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["rate", "secret", "t"])
    for n in range(8):
        sheet.append([(410 + n) / 10_000, B[n], C[n]])
        sheet.cell(n + 2, 1).number_format = "0.00%"
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
    book.save(tmp_path / "t.xlsx")
    if ending != "xlsx":
        libreoffice([tmp_path / "t.xlsx"], ending, tmp_path)
    data = bpviz.load(tmp_path / f"t.{ending}")
    assert data.inputs.T.tolist() == [[4.1, 4.12, 4.13, 4.14, 4.15, 4.16, 4.17]]
    assert "hidden: row 3" in notes(data) and "“secret” is left out: it is hidden" in notes(data)
    whole = bpviz.load(tmp_path / f"t.{ending}", keep_rows=3, add_inputs="secret")
    assert whole.inputs.shape == (8, 2)


def test_cells_merged_down_hold_their_value_in_every_row(read):
    book = openpyxl.Workbook()
    for row in [["dose", "t"], [2.5, 1], [None, 2.5], [None, 4], [7, 3.5], [None, 9]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(content := io.BytesIO())
    assert read(content.getvalue()).inputs[:, 0].tolist() == [2.5, 2.5, 2.5, 7]


@pytest.mark.parametrize("text", [PLACES + "Sumber: BPS", GRIDS["2018*"], MARKETS["investing.com"]])
def test_the_saved_description_is_all_that_the_reading_needs(read, text):
    data = read(text)
    document = json.loads(write_experiment(bpviz.Experiment(data)))
    document["reading"]["later"] = document["reading"]["description"]["layout"]["later"] = 1
    again = read_experiment(json.dumps(document).encode()).data
    assert (notes(again), again.ids, again.description) == (notes(data), data.ids, data.description)
    said = again.description
    plain = unfolded(read_table(read_grid(text), said.layout, said.formats), said.periods_across)
    assert make_dataset(plain, said.roles).inputs.tolist() == data.inputs.tolist()

    document["reading"]["ids"] = {"too few": ["a"]}
    damaged = read_experiment(json.dumps(document).encode()).data
    assert (len(damaged), "could not be understood" in notes(damaged)) == (len(data), True)


def test_results_name_each_row_as_the_sheet_does(read):
    text = table("Judul\nNIM,a,k", lambda n: f"00{n + 10},{A[n] if n else ''},{KIND[n]}")
    assert patterns_table(quick(read(text)).plan, 2, "en")["NIM"] == ["0011", "0012"]
    assert patterns_table(quick(read(text, id_column=[])).plan, 2, "en")["sheet row"] == [4, 5]


def test_predict_names_what_it_skips_and_takes_a_sheet(cli, read, saved):
    book = openpyxl.Workbook()
    book.active.append(["other", "things"])
    sheet = book.create_sheet("Uji")
    for row in [["who", "a", "b"], ["p", 20, 30], ["q", 40, 50], ["Total", 60, 80]]:
        sheet.append(row)
    book.save(content := io.BytesIO())
    new = saved(content.getvalue(), "new.xlsx")
    status, out, err = cli(
        "predict", saved(PLACES), new, "--file-sheet", "Uji", "--id-column", "who"
    )
    assert (status, [line[:2] for line in out.splitlines()]) == (0, ["wh", "p,", "q,"])
    assert "row 4 (“Total 60 80”)" in err
    with pytest.warns(UserWarning) as said:
        assert len(bpviz.predict(quick(read(PLACES)), new, sheet="Uji")) == 2
    assert "Total" in str(said[-1].message)


@pytest.mark.filterwarnings("ignore:The newer values")
def test_a_few_newer_values_continue_the_series(read, saved):
    def months(start, stop):
        return "d,v" + "".join(
            f"\n{2015 + n // 12}-{n % 12 + 1:02},{A[n]}" for n in range(start, stop)
        )

    run = quick(read(months(0, 40), window=6))
    expected = bpviz.predict(run, saved(months(0, 42), "all.csv"), ahead=2)
    assert expected["period"].tolist() == ["2018-07", "2018-08"]
    for rows in (saved(months(40, 42), "a.csv"), saved(months(39, 42), "b.csv"), A[40:42]):
        assert bpviz.predict(run, rows, ahead=2).equals(expected)
    with pytest.raises(bpviz.InputError, match="do not join on"):
        bpviz.predict(run, saved(months(44, 46), "late.csv"))


@pytest.mark.filterwarnings("ignore:The newer values")
def test_newer_hours_follow_the_earlier_hours_of_their_day(read, saved):
    def hours(start, stop):
        return "d,v" + "".join(
            f"\n2020-01-0{n // 24 + 1} {n % 24:02}:00,{A[n]}" for n in range(start, stop)
        )

    run = quick(read(hours(0, 40), window=6))
    whole, few = (bpviz.predict(run, saved(hours(n, 42), "new.csv"))["v"] for n in (0, 39))
    assert whole.tolist() == few.tolist()


@pytest.mark.parametrize("scaling", ["standard", "minmax"])
def test_tiny_values_scale_and_score_like_any_others(read, scaling):
    usual, tiny = (
        bpviz.train(
            read(table("a,t", lambda n, e=e: f"{A[n]}{e},{A[n] + B[n] / 9:.2f}{e}")),
            bpviz.Settings(scaling=scaling, max_epochs=20),
        ).scores
        for e in ("", "e-170")
    )
    assert tiny["rmse"]["test"] * 1e170 == pytest.approx(usual["rmse"]["test"])
    assert tiny["r2"]["test"] == pytest.approx(usual["r2"]["test"])


@given(st.lists(st.text("00129.,-e% R(p)", max_size=7), min_size=1), st.sampled_from(".,"))
def test_a_column_is_read_as_each_of_its_cells_would_be(cells, mark):
    each = [numeral.value(mark) if (numeral := read_numeral(c)) else np.nan for c in cells]
    np.testing.assert_array_equal(Shapes(cells).values(cells, mark), each)


@given(st.sets(st.integers(1, 60)))
def test_rows_written_as_spans_come_back(lines):
    assert lines_in(spans(lines)).tolist() == sorted(lines)
