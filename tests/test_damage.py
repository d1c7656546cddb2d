"""Seeded damage to what users bring. Each gives a result or a message, never a traceback."""

import io
import random
from urllib.parse import parse_qsl

import pandas as pd
import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.player.address import Moment, read_address, write_address
from bpviz.player.position import Position, nearest
from bpviz.player.scenes import Player
from bpviz.sources.experiment_file import write_run

ROUNDS = 150
SCRAPS = [
    b",",
    b";",
    b"\n",
    b'"',
    b"-",
    b"e999",
    b"nan",
    b"\0",
    b"\xff",
    b"[",
    b"}",
    b"0",
    b"99",
    b".",
]
TABLE = pd.DataFrame(
    {
        "date": pd.date_range("2020-01-01", periods=24, freq="MS").strftime("%Y-%m-%d"),
        "town": ["Bogor", "Depok"] * 12,
        "rain": [n * 7 % 11 + 0.5 for n in range(24)],
        "flood": ["yes", "no", "no"] * 8,
    }
)


def damaged(content):
    chance = random.Random(len(content))
    for _ in range(ROUNDS):
        broken = content
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(broken) + 1)
            end = start + chance.choice([0, 0, 1, 1, 4, 40, len(broken)])
            broken = broken[:start] + chance.choice([b"", *SCRAPS]) + broken[end:]
        yield broken


def workbook():
    file = io.BytesIO()
    TABLE.to_excel(file, index=False)
    return file.getvalue()


def saved_run(name):
    return write_run(bpviz.train(bpviz.load(name), bpviz.Settings(max_epochs=1))).encode()


def refusals(content, path, use):
    count = 0
    for broken in damaged(content):
        path.write_bytes(broken)
        try:
            use(path)
        except bpviz.InputError as error:
            assert error.message.text("id")
            count += 1
    return count


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("run.json", lambda: saved_run("mazur")),
        ("table.csv", lambda: TABLE.to_csv(index=False).encode()),
        ("series.csv", lambda: TABLE[["date", "rain"]].to_csv(sep=";", decimal=",").encode()),
        ("table.xlsx", workbook),
    ],
)
def test_sources(name, content, tmp_path):
    def use(path):
        assert bpviz.train(bpviz.load(path), bpviz.Settings(max_epochs=1)).scores

    assert refusals(content(), tmp_path / name, use) > 0


def test_answer_sheets(tmp_path):
    sheet = bpviz.train(bpviz.load("hagan")).trace().to_frame().to_csv(index=False).encode()
    assert 0 < refusals(sheet, tmp_path / "a.csv", lambda path: bpviz.check("hagan", path)) < ROUNDS


def test_links():
    link, _ = write_address(Moment(bpviz.load("mazur"), Position(row=1), View()))
    for broken in damaged(link.encode()):
        (experiment, position, view, _), _ = read_address(dict(parse_qsl(broken.decode("latin-1"))))
        run = bpviz.train(experiment, bpviz.Settings(max_epochs=1))
        assert Player(run, view).frames([nearest(position, run, view)])["scenes"]
