import json
from datetime import date, timedelta
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz import InputError, Settings
from bpviz.data.holdout import with_test_rows
from bpviz.data.split import part_counts, split_rows
from bpviz.engine.plan import make_plan
from bpviz.engine.train import as_experiment
from bpviz.sources.experiment_file import read_experiment, write_experiment
from bpviz.sources.link import Problems, read_link, write_link
from bpviz.workspace.forms import Upload
from bpviz.workspace.saving import Saver, pack
from bpviz.workspace.tables import bring_file, bring_test_file, hold_out, read_otherwise
from bpviz.workspace.workspace import Workspace

SHORT = Settings(max_epochs=20)
NOISE = np.random.default_rng(1).uniform(1, 9, (80, 3)).round(2)


def days(rows, scale=1):
    lines = [",".join(map(str, [date(2023, 1, 1) + timedelta(n), *NOISE[n] * scale])) for n in rows]
    return "\n".join(["date,a,b,target", *lines])


def months(rows, scale=1):
    lines = [f"{2015 + n // 12}-{n % 12 + 1:02}-28,{NOISE[n, 0] * scale}" for n in rows]
    return "\n".join(["month,sales", *lines])


def kinds(rows):
    lines = [f"{NOISE[n, 0]},{['Bogor', 'Solo'][n % 2]},{'xyz'[n % 3]}" for n in rows]
    return "\n".join(["a,town,class", *lines])


def split(source, **settings):
    plan = make_plan(as_experiment(source, Settings(**settings)))
    return [rows.tolist() for rows in plan.patterns.split]


@given(st.sets(st.integers(0, 149), max_size=149), st.floats(0, 0.9), st.booleans())
def test_the_parts_hold_every_row_once_and_the_chosen_ones_are_the_test(rows, share, in_order):
    data = with_test_rows(bpviz.load("iris"), np.array(sorted(rows), int))
    parts = split_rows(data, 0.7, share, 1, in_order)
    assert sorted(np.concatenate(parts)) == list(range(150)) and len(parts.train)
    assert [*map(len, parts)] == part_counts(data, 0.7, share, in_order)
    assert not rows or set(parts.test) == rows


def test_a_table_in_date_order_trains_on_its_past_whichever_way_it_runs(read):
    assert split(read(days(range(50)))) == [[*range(28)], [*range(28, 35)], [*range(35, 50)]]
    assert split(read(days(range(50)[::-1]))) == [[*range(22, 50)], [*range(15, 22)], [*range(15)]]
    assert split(read(days(range(50)[::-1]), test_last=4))[2] == [0, 1, 2, 3]
    shuffled = read(days(np.random.default_rng(1).permutation(50).tolist()))
    assert split(shuffled) == split(read(days(range(50))), split="random")
    assert split(shuffled, split="in_order")[2] == [*range(35, 50)]


def test_a_date_picks_rows_in_any_order_and_a_month_by_any_of_its_days(read):
    assert split(read(days([40, *range(20), 35]), test_from="2023-02"))[2] == [0, 21]
    for day in ("2019", "2019-01", "Jan 2019", "28/01/2019", date(2019, 1, 31)):
        assert len(split(read(months(range(72)), test_from=day))[2]) == 24


@pytest.mark.parametrize("table", [days, months])
def test_three_ways_give_one_run_that_no_test_value_can_change(table, read, saved):
    first = "2023-03-02" if table is days else "2020"
    other_values = table(range(60, 72), scale=50)
    whole, head = table(range(72)), table(range(60))
    runs = [
        bpviz.train(data, SHORT)
        for data in (
            read(whole, test_last=12),
            read(whole, test_from=first),
            read(head, test_file=saved(table(range(60, 72)), "test.csv")),
            read(head, test_file=saved(other_values, "test.csv")),
            read(head + "\n" + other_values.partition("\n")[2], test_last=12),
        )
    ]
    for run in runs:
        assert all(map(np.array_equal, run.weights, runs[0].weights))
    assert runs[0].scores == runs[1].scores == runs[2].scores != runs[3].scores == runs[4].scores


def test_a_test_file_is_matched_by_name_or_place_and_keeps_its_own_row_numbers(read, saved):
    second = "class;a;town\nY;1,5;Solo\nz;;Solo\nx;2,5;Medan\nz;3,5;bogor"
    data = read(kinds(range(30)), test_file=saved(second, "test.csv"))
    assert data.inputs[30:].tolist() == [[1.5, 0, 1], [3.5, 1, 0]]
    assert data.labels[30:].tolist() == [1, 2]
    assert data.known_by(np.array([29, 30, 31]), "en")[0][1] == [31, 2, 5]
    assert any("lacks: 3, 4" in note.text() for note in data.notes)
    bare = read(kinds(range(30)), test_file=saved("1.5,Solo,y\n3.5,Bogor,z", "test.csv"))
    assert np.array_equal(bare.inputs, data.inputs) and np.array_equal(bare.labels, data.labels)


def test_a_series_test_file_may_repeat_the_last_window(read, saved):
    data = read(months(range(60)), test_file=saved(months(range(48, 72)), "test.csv"))
    assert np.array_equal(data.targets, read(months(range(72))).targets)
    assert len(data.chosen_test) == 12


@pytest.mark.parametrize(
    ("table", "second", "choices", "cause"),
    [
        (days(range(20)), None, {"test_last": 20}, "The most is 19"),
        (months(range(48)), None, {"test_last": 40}, "window of 12, the most is 35"),
        (days(range(20)), None, {"test_last": 2, "test_from": 2023}, "one way"),
        (days(range(20)), None, {"test_from": "01/02/2023"}, "one reading"),
        (days(range(20)), None, {"test_from": 2024}, "from 2023-01-01 to 2023-01-20"),
        (kinds(range(20)), None, {"test_from": 2024}, "no dates"),
        (kinds(range(20)), "a,town\n1,Solo\n2,Solo", {}, "Test file: It has no column"),
        (kinds(range(20)), "a,town,class\n1,Solo,x\n2,Solo,w", {}, "Row 3 has the class"),
        (months(range(48)), months(range(50, 60)), {}, r"missing between them \(2"),
        (months(range(48)), months(range(30, 48)), {}, "no period after"),
        (kinds(range(20)), "a,town,class\n1,Solo,\n2,Solo,", {}, "“class” is empty"),
        (months(range(48)), "month\n2030-01\n2030-02\n2030-03", {}, "have no column"),
    ],
    ids=range(12),
)
def test_a_choice_that_cannot_hold_is_refused(table, second, choices, cause, read, saved):
    with pytest.raises(InputError, match=cause):
        read(table, test_file=second and saved(second, "test.csv"), **choices)


def test_files_and_links_keep_the_split(read, saved):
    for data in (
        bpviz.load("iris", test_last=7),
        bpviz.load("elnino", test_from=2009),
        read(days(range(20)[::-1])),
        read(months(range(40)), test_last=6),
        read(kinds(range(20)), test_file=saved(kinds(range(20, 26)), "test.csv")),
    ):
        experiment, problems = as_experiment(data), Problems()
        linked = read_link(dict(parse_qsl(write_link(experiment, {}))), problems)
        filed = read_experiment(write_experiment(experiment).encode())
        assert split(data) == split(linked) == split(filed) and not problems.messages
        assert filed.data.known_by(data.chosen_test, "en") == data.known_by(data.chosen_test, "en")


def test_a_file_of_the_first_release_keeps_its_random_split(read):
    data = read(days(range(50)))
    document = json.loads(write_experiment(as_experiment(data)))
    del document["settings"]["split"], document["data"]["time_order"]  # it had neither
    assert split(read_experiment(json.dumps(document).encode())) == split(data, split="random")


def test_the_command_line_counts_the_parts_and_a_saved_run_keeps_them(cli, tmp_path):
    path, short = tmp_path / "run.json", ("--max-epochs", 2, "--validation-fraction", 0, "--json")
    _, out, _ = cli("train", "elnino", "--test-last", 24, "--save", path, *short)
    parts = json.loads(out)["data"]["parts"]
    assert parts == {"train": len(bpviz.load("elnino")) - 24, "validation": 0, "test": 24}
    again = json.loads(cli("train", path, "--window", 6, *short)[1])["data"]["parts"]
    assert again == parts | {"train": parts["train"] + 6}
    assert "change nothing" in cli("train", "iris", "--test-last", 9, "--train-fraction", 0.5)[2]
    assert "time order" in cli("train", "elnino", "--split", "random")[2]
    assert "cannot learn it" in cli("train", "iris", "--test-last", 50, "--max-epochs", 1)[1]


def test_a_tab_keeps_the_choice_through_another_window_and_a_reload():
    work = Workspace()
    work.select("iris")
    bring_file(work, Upload("sales.csv", months(range(60)).encode()))
    hold_out(work, test_last=9)
    read_otherwise(work, window=3)
    assert len(work.plan.patterns.split.test) == 9
    bring_test_file(work, Upload("test.csv", months(range(60, 65)).encode()))
    with pytest.raises(InputError):
        hold_out(work, test_last=99)
    bring_file(work, Upload("days.csv", days(range(30)).encode()))
    work.select("iris")
    hold_out(work, test_last=7)
    saver = Saver()
    index = saver.index(work)
    work = Saver().restore(index, {name: pack(part) for name, part in saver.parts.items()})
    assert len(work.plan.patterns.split.test) == 7
    hold_out(work)
    assert len(work.plan.patterns.split.test) == 45
    work.select(list(work.entries)[1])
    read_otherwise(work, window=4)
    assert (len(work.experiment.data), len(work.plan.patterns.split.test)) == (61, 5)
