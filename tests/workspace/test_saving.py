import io
import json
import random
import zipfile

import numpy as np
import pytest

import bpviz
from bpviz.errors import InputError
from bpviz.sources.experiment_file import write_run
from bpviz.workspace import links, saving, tables
from bpviz.workspace.forms import Upload
from bpviz.workspace.identity import identity
from bpviz.workspace.saving import Saver
from bpviz.workspace.workspace import Workspace
from tests.workspace.tools import reloaded, saved, table


def holding(*files):
    workspace = Workspace()
    links.follow(workspace, {})
    for name, content in files:
        tables.bring_file(workspace, Upload(name, content))
    return workspace


def test_the_last_cell_of_a_table_is_part_of_its_identity():
    one, same, other = (
        holding((name, content)).experiment
        for name, content in [
            ("a.csv", table(500)),
            ("b.csv", table(500)),
            ("a.csv", table(500)[:-2] + b"x\n"),
        ]
    )
    assert identity(one) == identity(same) != identity(other)
    assert identity(one.with_settings(alpha=0.2)) == identity(one)  # that is its default


def test_a_large_table_is_a_part_that_keeps_its_name_and_the_index_stays_short():
    workspace, saver = holding(("a.csv", table(20_000))), Saver()
    saver.index(workspace)
    names = set(saver.parts)
    workspace.change(alpha=0.5)
    workspace.pin()
    assert len(saver.index(workspace)) < 3000 and set(saver.parts) == names
    workspace, saver = reloaded(workspace, saver)
    saver.index(workspace)
    assert set(saver.parts) == names


def test_a_series_keeps_its_dates_and_a_saved_run_its_final_weights():
    months = "".join(f"{2015 + n // 12}-{n % 12 + 1:02}-01,{n * n % 17}\n" for n in range(48))
    before = holding(("sales.csv", f"month,sales\n{months}".encode()))
    run = bpviz.train(before.experiment)
    tables.bring_file(before, Upload("run.json", write_run(run).encode()))
    after, _ = reloaded(before)
    assert after.experiment.data.calendar == run.data.calendar is not None
    assert all(map(np.array_equal, after.plan.saved_weights, run.weights))


def test_what_is_damaged_is_refused_or_still_a_workspace_that_runs():
    index, parts = saved(holding(("a.csv", table(30))))
    chance, refused = random.Random(1), 0
    for _ in range(300):
        plain, damaged = json.loads(index), dict(parts)
        if chance.random() < 0.2:
            name = chance.choice(sorted(parts))
            damaged[name] = parts[name][: chance.randrange(len(parts[name]))]
        else:
            inner = plain
            while isinstance(inner[key := chance.choice(sorted(inner))], dict) and inner[key]:
                inner = inner[key]
            inner[key] = chance.choice([None, -1, "x", [], {}, [["/etc/x", {}]], 1e300])
        try:
            workspace = Saver().restore(json.dumps(plain), damaged)
        except InputError:
            refused += 1
        else:
            assert workspace.plan.sizes and Saver().index(workspace)
    assert 50 < refused < 300


def test_a_part_that_unpacks_past_the_limit_is_refused(monkeypatch):
    index, parts = saved(holding(("a.csv", table(30))))
    with zipfile.ZipFile(extra := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("0", bytes(10**6))
        archive.writestr("part.json", json.dumps({"\0part": "0"}))
    parts["file-extra"] = extra.getvalue()
    assert Saver().restore(index, parts)
    monkeypatch.setattr(saving, "MOST_SAVED_BYTES", 10**6)
    with pytest.raises(InputError, match="could not be brought back"):
        Saver().restore(index, parts)


def test_a_full_tab_refuses_the_next_table_and_keeps_the_others(monkeypatch):
    monkeypatch.setattr("bpviz.workspace.workspace.MOST_BYTES", 100_000)
    workspace = holding(("a.csv", table(2000)))
    with pytest.raises(InputError, match="Remove a table"):
        tables.bring_file(workspace, Upload("b.csv", table(2001)))
    assert (len(workspace.entries), len(workspace.experiment.data)) == (2, 2000)
    workspace.remove()
    tables.bring_file(workspace, Upload("b.csv", table(2001)))
    assert len(workspace.experiment.data) == 2001
