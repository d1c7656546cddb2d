from datetime import date

import numpy as np
import pytest

import bpviz
from bpviz.data.series import series_values
from bpviz.engine.plan import make_plan
from bpviz.explain.summary import report

BULAN = [
    "Januari",
    "Februari",
    "Maret",
    "April",
    "Mei",
    "Juni",
    "Juli",
    "Agustus",
    "September",
    "Oktober",
    "November",
    "Desember",
]
ZERO = date(1899, 12, 30)
VALUES = [round(50 + 40 * np.sin(n) + n, 1) for n in range(36)]
MONTHS = [(2015 + n // 12, n % 12 + 1, value) for n, value in enumerate(VALUES)]


def lines(header, write, months=MONTHS):
    return "\n".join([header, *(write(*month) for month in months)])


def across(values):
    return ";".join(map(str, values)).replace(".", ",")


LAYOUTS = {
    "ISO": lines("month,v", lambda y, m, v: f"{y}-{m:02},{v}"),
    "newest first": lines("Periode;v", lambda y, m, v: f"{BULAN[m - 1]} {y};{v} %", MONTHS[::-1]),
    "serial numbers": lines("date,v", lambda y, m, v: f"{(date(y, m, 1) - ZERO).days},{v}"),
    "201501": lines("periode,v", lambda y, m, v: f"{y}{m:02},{v}", MONTHS[::-1]),
    "shuffled": lines("d,v", lambda y, m, v: f"{y}/{m}/28,{v}", MONTHS[1::2] + MONTHS[::2]),
    "day first": lines("d,v", lambda y, m, v: f"01/{m:02}/{y},{v}"),
    "month first": lines("d,v", lambda y, m, v: f"{m}/1/{y},{v}"),
    "Excel's Jan-15": lines("d,v", lambda y, m, v: f"{BULAN[m - 1][:3]}-{y % 100},{v}"),
    "year and month": lines("tahun,bulan,v", lambda y, m, v: f"{y},{m},{v}"),
    "year written once": lines(
        "Tahun;Bulan;v", lambda y, m, v: f"{y if m == 1 else ''};{BULAN[m - 1]};{v}"
    ),
    "2.015": lines("Tahun;Bulan;v", lambda y, m, v: f"2.{y % 1000:03};{m};{v}"),
    "2,015": lines("year,month,v", lambda y, m, v: f'"{y:,}",{m},{v}'),
    "2,015 down": "\n".join(
        [across(["", *BULAN])]
        + [across([f"{2015 + n:,}", *VALUES[12 * n : 12 * n + 12]]) for n in range(3)]
    ),
    "2.015 across": "\n".join(
        ["Bulan;2.015;2.016;2.017"] + [across([BULAN[m], *VALUES[m::12]]) for m in range(12)]
    ),
    **{
        f"{total} after each December": lines(
            "Tahun;Bulan;v",
            lambda y, m, v, total=total, names=names: (
                f"{y};{names[m - 1]};{v}" + f"\n{total.format(y)};3000" * (m == 12)
            ),
        )
        for total, names in (
            ("{};Total", BULAN),
            ("{};Rata-rata", range(1, 13)),
            ("Jumlah {};", BULAN),
            (";Sub Total", BULAN),
        )
    },
    "years down": "\n".join(
        [across(["Tahun", *BULAN, "Jumlah"])]
        + [across([2015 + n, *VALUES[12 * n : 12 * n + 12], 999]) for n in range(3)]
        + [across([2018, *"-" * 12, ""])]
    ),
    "years across": "\n".join(
        ["Rainfall", "Bulan;2015;2016;2017"]
        + [across([BULAN[m], *VALUES[m::12]]) for m in range(12)]
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_monthly_layouts_give_one_series_oldest_first(read, layout):
    data = read(LAYOUTS[layout])
    assert series_values(data).tolist() == VALUES
    assert (data.calendar.label(0), data.calendar.label(36)) == ("2015-01", "2018-01")


@pytest.mark.parametrize("header", ["v\n", ""])
def test_one_column_with_decimal_commas(read, header):
    assert series_values(read(header + "1,5\n2\n3,25\n4,5\n")).tolist() == [1.5, 2, 3.25, 4.5]


def test_quarters_and_years(read):
    quarters = read(
        "p,v" + "".join(f"\n{2015 + n // 4} Q{n % 4 + 1},{v}" for n, v in enumerate(VALUES))
    )
    assert (quarters.window, quarters.calendar.label(5)) == (4, "2016-04")
    years = read("tahun,v" + "".join(f"\n{2020 - n},{v}" for n, v in enumerate(VALUES)))
    assert (series_values(years).tolist(), years.calendar.label(0)) == (VALUES[::-1], "1985")


ROMAN = ["I", "II", "III", "IV"]
PERIODS = {
    "Tahun Ajaran": lambda n: f"{1990 + n}/{1991 + n}",
    "TA": lambda n: f"{1990 + n}-{(1991 + n) % 100:02}",
    "Musim": lambda n: f"MT {1990 + n}/{1991 + n}",
    "Periode": lambda n: f"{['Ganjil', 'Genap'][n % 2]} {2000 + n // 2}/{2001 + n // 2}",
    "Minggu": lambda n: f"Minggu ke-{n + 1}",
    "Hari": lambda n: f"Hari kerja, {n % 18 + 1} {BULAN[n // 18]} 2021".replace(",", ""),
    "Jam": lambda n: f"{n // 2:02}:{n % 2 * 30:02}",
    "Tahun;Triwulan": lambda n: f"{2010 + n // 4};{ROMAN[n % 4]}",
    "Year;Quarter": lambda n: f"{2010 + n // 4};{n % 4 + 1}",
    "Tahun;Periode": lambda n: f"{2010 + n // 4};TW {ROMAN[n % 4]}",
    "Tahun;Minggu": lambda n: f"{2010 + (n + 40) // 52};{(n + 40) % 52 + 1}",
    "Tahun Ajaran;Semester": lambda n: (
        f"{2000 + n // 2}/{2001 + n // 2};{['Ganjil', 'Genap'][n % 2]}"
    ),
}


def by_period(header, write, step=1):
    return "\n".join([f"{header};v", *[f"{write(n)};{v}" for n, v in enumerate(VALUES)][::step]])


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("header", PERIODS)
def test_other_periods_give_one_series_oldest_first(read, header, step):
    assert series_values(read(by_period(header, PERIODS[header], step))).tolist() == VALUES


def test_quarters_beside_years_have_a_calendar_and_no_totals(read):
    text = by_period("Tahun;Triwulan", PERIODS["Tahun;Triwulan"])
    data = read(text.replace("\n2011;I;", "\n2010;Jumlah;9\n2011;I;"))
    assert (data.window, data.calendar.label(36)) == (4, "2019-01")


@pytest.mark.parametrize(
    ("header", "write"),
    [
        ("Periode", lambda n: f"{['Hujan', 'Kemarau'][n % 2]} {2000 + n // 2}"),
        ("Tahun", lambda n: 2000 + n // 3),
        ("Bulan", lambda n: BULAN[n % 12]),
    ],
)
def test_backward_periods_that_cannot_be_sorted_stop_the_reading(read, header, write):
    assert series_values(read(by_period(header, write))).tolist() == VALUES
    with pytest.raises(bpviz.InputError, match="newest to oldest"):
        read(by_period(header, write, -1))


def test_falling_numbers_in_other_labels_say_nothing_of_time(read):
    assert series_values(read(by_period("who", lambda n: f"Toko {50 - n}"))).tolist() == VALUES


def test_a_stray_among_months_is_no_thirteenth_month(read):
    with pytest.raises(bpviz.InputError, match="Row 3 has a value but no date"):
        read(LAYOUTS["year written once"].replace("Februari", "Febuari", 1))
    with pytest.raises(bpviz.InputError, match="Row 3 has a value but no date"):
        read(by_period("Tahun;Triwulan", PERIODS["Tahun;Triwulan"]).replace(";II;", ";ll;", 1))


def test_what_would_shift_the_windows_is_never_silent(read):
    text = LAYOUTS["ISO"]
    with pytest.raises(bpviz.InputError, match="no value in row 4"):
        read(text.replace(f",{VALUES[2]}", ",-"))
    with pytest.raises(bpviz.InputError, match="Rows 3 and 4 are for the same period"):
        read(text.replace("2015-03", "2015-02"))
    with pytest.raises(bpviz.InputError, match="too short for a window of 35"):
        read(text, window=35)
    with pytest.raises(bpviz.InputError, match="skips periods between cells A3 and A4"):
        read(text.replace(f"2015-03,{VALUES[2]}\n", ""))


def test_windows_split_in_time_order_and_scaled_by_the_past(read):
    data = read("v\n" + "\n".join(str(n * n) for n in range(13)), window=3)
    assert (data.inputs[1].tolist(), data.targets[1, 0]) == ([1, 4, 9], 16)
    settings = bpviz.Settings(train_fraction=0.7, scale_range=(0.1, 0.9))
    patterns = make_plan(bpviz.Experiment(data, settings)).patterns
    assert patterns.split.test.tolist() == [7, 8, 9]
    np.testing.assert_allclose(patterns.x, 0.1 + 0.8 * data.inputs / 81)
    np.testing.assert_allclose(patterns.t, 0.1 + 0.8 * data.targets / 81)


def test_the_forecast_feeds_on_itself_and_beats_the_naive_one():
    run = bpviz.train(bpviz.load("elnino", window=13))
    result, values = report(run, ahead=2), series_values(run.data)
    first, second = (row["value"] for row in result["forecast"])
    assert bpviz.predict(run, [[*values[-12:], first]])["sea temperature"][0] == second
    assert (result["forecast"][0]["period"], result["forecast"][0]["naive"]) == ("2011-01", 22.07)
    tested = len(run.plan.patterns.split.test)
    assert result["naive"]["mae"]["test"] == pytest.approx(np.abs(np.diff(values))[-tested:].mean())
    assert result["mse"]["test"] < result["naive"]["mse"]["test"] / 2


def test_a_long_rising_series_as_levels_trains_on_its_newest_past(read):
    months = np.arange(500)
    values = 300 + months / 10 + 3 * np.sin(months * np.pi / 6)
    data = read("v\n" + "\n".join(f"{v:.2f}" for v in values))
    run = bpviz.train(data, bpviz.Settings(series_as="levels"))
    assert not len(run.plan.patterns.split.validation)
    assert run.scores["r2"]["test"] > 0.7
    assert bpviz.train(data).scores["r2"]["test"] > 0.99
