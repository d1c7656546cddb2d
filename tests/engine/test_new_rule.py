"""A rule takes one new module and its sentences. RMSProp is added so to a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bpviz

pytestmark = pytest.mark.slow

MODULE = """
import math

from bpviz.algebra.quantities import setting, weight_state
from bpviz.algebra.tree import ONE, ZERO, Call
from bpviz.engine.rules.sgd import ALPHA, Sgd
from bpviz.engine.update_rule import UpdateRule
from bpviz.fields import Number

KEEP, FLOOR = setting("keep", "ρ"), setting("floor", "ε")
weight_state("square", ("call", "s", "[]", "W"))


class Trial(UpdateRule):
    alpha = Sgd.alpha
    keep = Number(0.99, 0, 1, "[)")
    floor = Number(0.001, 0, 1, "(]")
    per_weight = ("square",)
    lines = {"W_square": "backward", "dW": "backward", "W_new": "update"}
    carries = ("W_square_prev",)

    def correction(self, unit, i, downhill):
        unit.square[i] = self.keep * unit.square[i] + (1 - self.keep) * downhill * downhill
        return self.alpha * downhill / (math.sqrt(unit.square[i]) + self.floor)

    @classmethod
    def formula(cls, edge):
        if edge.line == "W_square":
            return KEEP * edge.of("W_square_prev") + (ONE - KEEP) * edge.gradient * edge.gradient
        step = ALPHA * edge.gradient / (Call("sqrt", edge.of("W_square")) + FLOOR)
        return ZERO - step if edge.line == "dW" else edge.of("W") - step
"""
SENTENCES = """
keep.en = "Share kept {symbol}"
floor.en = "Small number {symbol}"

[trial]
W_square.en = "{which} remembers its squared gradient."
dW.en = "{which} gets a scaled correction."
W_new.en = "{which} takes it."
"""
CHECK = """
import math
import bpviz
from bpviz.algebra.tree import evaluate
from bpviz.explain.equations import equations
from bpviz.explain.values import TraceValues

settings = bpviz.Settings(optimizer="trial", keep=0.8, max_epochs=5)
run = bpviz.train(bpviz.load("xor"), settings, progress=False)
values = TraceValues(run, run.trace(4, 2))
net = values.net
assert values.trace.state["keep"] == 0.8
assert {"V_square", "W_square_prev"} <= {*values.trace.to_frame()["quantity"]}
for notation in ("kholis", "setiawan"):
    for line in net.rule.lines:
        for layer in (1, 2):
            q = net.weight(layer, 0, 1, line)
            worked = evaluate(equations(net, notation).define(q), values)
            assert worked != 0 and math.isclose(worked, values(q)), q
    for ending in ("md", "xlsx", "docx", "html"):
        bpviz.save(run, f"{notation}.{ending}", 4, "1-2", notation=notation)
"""


def test_a_new_module_and_its_sentences_train_explain_and_export(tmp_path):
    package = tmp_path / "bpviz"
    shutil.copytree(Path(bpviz.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    (package / "engine/rules/trial.py").write_text(MODULE, "utf-8")
    steps = package / "locales/steps.toml"
    settings, rule = SENTENCES.split("\n\n")
    text = steps.read_text("utf-8").replace("[setting]", f"{rule}\n[setting]{settings}")
    steps.write_text(text, "utf-8")
    labels = package / "locales/settings.toml"
    text = labels.read_text("utf-8").replace("[option]", '[option]\ntrial.en = "On trial"')
    labels.write_text(text, "utf-8")

    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", CHECK], cwd=tmp_path, env=environment, check=True)
    for notation in ("kholis", "setiawan"):
        document = (tmp_path / f"{notation}.md").read_text("utf-8")
        assert "remembers its squared gradient" in document and "Share kept ρ" in document
