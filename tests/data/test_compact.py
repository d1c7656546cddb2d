"""A compact table gives what the array gives, bit for bit, and in far less room."""

import pickle
import tracemalloc
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.data.compact import Compact
from bpviz.data.folds import forward_folds
from bpviz.data.series import windowed, with_window
from bpviz.engine import laid_out
from bpviz.engine.predictor import Predictor
from bpviz.errors import InputError
from bpviz.sources.experiment_file import write_run
from bpviz.workspace import workspace
from bpviz.workspace.forms import Upload
from bpviz.workspace.identity import identity
from bpviz.workspace.saving import Part, Saver, _unpack, pack
from bpviz.workspace.tables import bring_file, readout
from bpviz.workspace.workspace import Workspace

NUMBERS = ([0, 1], [0, 255, 7], [-3, 300], [0.5, -0.0], [0.1, 1e100, 5e-324], [40_000, 1])
FEATURES = st.lists(st.integers(1, 5) | st.sampled_from(NUMBERS), min_size=1, max_size=5)


def table_of(features, rows, random):
    blocks = [
        np.eye(kind)[random.integers(kind, size=rows)]
        if isinstance(kind, int)
        else random.choice(np.array(kind, float), (rows, 1))
        for kind in features
    ]
    return np.hstack(blocks), [block.shape[1] for block in blocks]


@given(FEATURES, st.integers(1, 9), st.integers(0, 99), st.booleans())
def test_it_is_indexed_like_the_array(features, rows, seed, misnamed):
    random = np.random.default_rng(seed)
    array, widths = table_of(features, rows, random)
    compact = Compact.of(array, widths[::-1] if misnamed else widths)
    some, last = random.integers(rows, size=4), array.shape[1] - 1
    for key in np.s_[
        :, -1, 1:, some, np.arange(rows) % 2 == 0, (0, last), (some, 0), (..., slice(-1, None))
    ]:
        assert compact[key].tobytes() == array[key].tobytes()
        assert compact[key].shape == array[key].shape
    assert np.asarray(compact.only(some).only(np.s_[1:])).tobytes() == array[some][1:].tobytes()


def mixed(task):
    random = np.random.default_rng(0)
    inputs = np.hstack([table_of([9, 8, [0, 1]], 60, random)[0], random.normal(size=(60, 15))])
    names = tuple(f"x{n}" for n in range(33))
    classes = ("a", "b", "c") if task == "classes" else None
    targets = (inputs[:, :1] + inputs[:, 17:18]) * (1 if classes else 3.7)
    return bpviz.Dataset(inputs, targets, task, names, ("t",), classes), [9, 8] + [1] * 16


SERIES = windowed(np.random.default_rng(0).normal(size=70).cumsum(), "price", 6), [1] * 6


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        (mixed("classes"), {"output_activation": "softmax", "scaling": "standard"}),
        (mixed("numbers"), {"init": "initnw", "batch_size": 8}),
        (SERIES, {"series_as": "changes", "scaling": "standard"}),
        (SERIES, {"series_as": "levels"}),
    ],
)
def test_it_trains_alike_even_if_its_rows_are_taken_away_all_the_time(case, settings, monkeypatch):
    monkeypatch.setattr(laid_out, "MOST_BYTES", 0)
    monkeypatch.setattr("bpviz.data.compact.BLOCK_NUMBERS", 100)
    (data, widths), settings = case, bpviz.Settings(max_epochs=4, **settings)
    compact = replace(data, inputs=Compact.of(data.inputs, widths))
    assert compact.inputs.nbytes < data.inputs.nbytes
    usual, run = (bpviz.train(one, settings) for one in (data, compact))
    bpviz.train(compact, settings.replace(train_fraction=0.55))
    assert run.plan.patterns not in laid_out._ARRAYS

    def seen(run):
        numbers = [*run.trace(3, 5).rows(), *run.forward(2).rows()]
        ends = np.array(Predictor.of(run).training_range).tolist()
        return write_run(run), identity(run.plan.experiment), run.scores, numbers, ends

    assert seen(run) == seen(usual) == seen(pickle.loads(pickle.dumps(run)))


@pytest.mark.parametrize("case", [mixed("classes"), SERIES])
@pytest.mark.parametrize("test_rows", ["", "21-26"])
def test_its_folds_stay_compact_and_a_browser_can_keep_them(case, test_rows):
    data = replace(case[0], test_rows=test_rows)
    compact = replace(data, inputs=Compact.of(data.inputs, case[1]))
    for usual, fold in zip(forward_folds(data, 3), forward_folds(compact, 3), strict=True):
        kept = _unpack("table", ZipFile(BytesIO(pack(Part("table", fold))))).value
        assert isinstance(kept.inputs, Compact) and np.array_equal(kept.inputs, usual.inputs)


def test_a_window_that_makes_a_series_large_makes_it_compact():
    values = np.arange(6000.0)
    wide = with_window(windowed(values, "price", 2), 100).inputs
    assert isinstance(wide, Compact) and np.array_equal(wide, windowed(values, "price", 100).inputs)


def words(rows):
    places = np.random.default_rng(0).integers(25, size=(rows, 8)).tolist()
    lines = [",".join(f"k{n}" for n in (*row, row[0] + row[1] % 2 * 25)) for row in places]
    return Upload("words.csv", "\n".join(["a,b,c,d,e,f,g,h,class", *lines]).encode())


def opened():
    work = Workspace()
    work.select("iris")
    return work


def test_one_hot_inputs_and_classes_do_not_multiply_a_table_here_or_in_the_browser():
    work, file = opened(), words(4000)
    bring_file(work, file)
    assert work.plan.sizes[::2] == (200, 50) and work.nbytes < 2 * len(file.content)
    saver = Saver()
    index = saver.index(work)
    packed = {name: pack(part) for name, part in saver.parts.items()}
    tracemalloc.start()
    back = Saver().restore(index, packed)
    back.pin()
    back.change(alpha=0.3)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 4000 * 250 * 8 / 8  # an eighth of one copy in floats
    assert np.array_equal(back.experiment.data.inputs, work.experiment.data.inputs)


def test_tables_as_they_were_read_share_one_room_and_are_read_again(monkeypatch):
    first, second, file = opened(), opened(), words(6000)
    bring_file(first, file)
    earlier = readout(first)
    assert readout(first) is earlier
    monkeypatch.setattr("bpviz.workspace.tables.READOUTS_BYTES", 1.5 * earlier.nbytes)
    bring_file(second, file)
    assert readout(first) is not earlier and readout(first).roles == earlier.roles


def test_a_full_server_refuses_a_large_file_but_no_small_one(monkeypatch):
    other, work = opened(), opened()
    monkeypatch.setitem(workspace.HELD, other, workspace.SERVER_BYTES)
    with pytest.raises(InputError, match="The server is busy"):
        bring_file(work, words(40_000))
    assert list(work.entries) == ["iris"] and not work.entry.draft
    bring_file(work, words(300))
    assert len(work.experiment.data) == 300
