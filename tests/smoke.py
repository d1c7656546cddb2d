"""Uses every dependency once, through an installed bpviz. `.ci/requirements` runs it.

It writes into the current folder, and needs none of the tests' packages.
"""

import logging
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import xlsxwriter
from streamlit.testing.v1 import AppTest

import bpviz
from bpviz.export import FORMATS
from bpviz.workspace.saving import Saver, pack

for module in walk_packages(bpviz.__path__, "bpviz."):
    if "._" not in module.name:
        import_module(module.name)

assert bpviz.train(bpviz.load("fausett-xor-bipolar")).epochs == 387  # as in Fausett's book
run = bpviz.train(bpviz.load("iris"))
assert len(run.history) == run.epochs
for ending in FORMATS:
    bpviz.save(run, f"steps{ending}", pattern=1, summary=True)
assert {mark.verdict for mark in bpviz.check(run, "steps.csv")} == {"correct"}

with xlsxwriter.Workbook("table.xlsx") as book:
    sheet = book.add_worksheet()
    for n, row in enumerate([("x", "y"), *((x, x * x % 7 / 3) for x in range(20))]):
        sheet.write_row(n, 0, row)
assert len(bpviz.load("table.xlsx", target="y")) == 20

study = bpviz.study(run.data, {"hidden": [2, 3]}, 2, workers=1)
assert all(0 <= p <= 1 for p in study.compare(study.design.measure("epochs")).p.values())

logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
app = AppTest.from_file(Path(bpviz.__path__[0], "_app", "app.py"), default_timeout=120).run()
assert not app.exception and not app.error and app.get("plotly_chart")
work, saver = app.session_state["bpviz"].workspace, Saver()
index = saver.index(work)
packed = {name: pack(part) for name, part in saver.parts.items()}
assert Saver().restore(index, packed).entry.identity == work.entry.identity
