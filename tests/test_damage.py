"""Each damaged file or link gives a result or a message, within a cap on time and memory."""

import subprocess
import sys

import pandas as pd
import pytest

import bpviz
from bpviz.explain.view import View
from bpviz.player.address import Moment, write_address
from bpviz.player.position import Position
from bpviz.practice.worksheets import worksheets
from bpviz.sources.experiment_file import write_run
from tests.export.tools import libreoffice
from tests.harness import ROOT
from tests.practice.sheets import blank_sheets, filled
from tests.practice.student import Student

pytestmark = pytest.mark.slow

ROUNDS = 60
TABLE = pd.DataFrame(
    {
        "date": pd.date_range("2020-01-01", periods=24, freq="MS").strftime("%Y-%m-%d"),
        "town": ["Bogor", "Depok"] * 12,
        "rain": [n * 7 % 11 + 0.5 for n in range(24)],
        "flood": ["yes", "no", "no"] * 8,
    }
)
BOOKS = [f"{name}.{end}" for name in ("table", "answers-sheet") for end in ("xlsx", "xls", "ods")]
TEXTS = ["table.csv", "series.csv", "rows.csv", "answers.csv", "mazur.link"]


def write_sound_files(folder):
    TABLE.to_csv(folder / "table.csv", index=False)
    TABLE[["date", "rain"]].to_csv(folder / "series.csv", sep=";", decimal=",")
    (folder / "rows.csv").write_text("x2,x1\n0,1\n0.5,1\n1,0\n")
    bpviz.save(bpviz.train(bpviz.load("hagan")), folder / "answers.csv")
    link, _ = write_address(Moment(bpviz.load("mazur"), Position(row=1), View()))
    (folder / "mazur.link").write_text(link)
    for name in ("table", "series"):
        run = bpviz.train(bpviz.load(folder / f"{name}.csv"), bpviz.Settings(max_epochs=1))
        (folder / f"{name}.json").write_text(write_run(run))
    books = [folder / "table.xlsx", folder / "answers-sheet.xlsx"]
    TABLE.to_excel(books[0], index=False)
    books[1].write_bytes(filled(blank_sheets(worksheets(["1"]))[0][1], Student(1)))
    for ending in ("xls", "ods"):
        libreoffice(books, ending, folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_sound_files(found := tmp_path_factory.mktemp("sound"))
    return found


@pytest.mark.parametrize("name", [*BOOKS, *TEXTS, "table.json", "series.json"])
def test_a_result_or_a_message(folder, name):
    command = [sys.executable, "-m", "tests.damage", folder / name, "0", str(ROUNDS)]
    child = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert child.returncode == 0, f"seed {child.stdout.split()[-1:]}: {child.stderr[-2000:]}"
    assert set(child.stdout.split()[1::2]) == {"result", "message"}
