"""Other people's programs, which open what bpviz writes."""

import subprocess
from dataclasses import replace

import numpy as np

import bpviz
from tests.strategies import random_data

AWKWARD_NAMES = ("=1+1", "a_b & 100%", "</script>", "$x$ {#} [*]|\\", "<!--<script>")


def awkward_run():
    data = replace(
        random_data(1, inputs=len(AWKWARD_NAMES)),
        input_names=AWKWARD_NAMES,
        classes=("=1+1", "</script>", "\ue0000\ue001 \x01 名 ~^ <r>"),
    )
    return bpviz.train(data, bpviz.Settings(hidden=2, max_epochs=2, train_fraction=1))


def wide_run(**settings):
    """Long sums, a long denominator, and numbers of every length."""
    data = random_data(2, rows=12, inputs=12, outputs=9)
    data = replace(data, inputs=data.inputs * np.logspace(-6, 8, 12))
    wide = bpviz.Settings(hidden=(2, 2), output_activation="softmax", max_epochs=1, l2=0.01)
    return bpviz.train(data, wide.replace(train_fraction=1, **settings))


def libreoffice(paths, ending, folder):
    """Converts all of `paths` in one go, with a profile of its own."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", folder]
    subprocess.run([*command, *paths], check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{ending}" for path in paths]


def pdflatex(path):
    """The PDF and the log."""
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=300)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return path.with_suffix(".pdf"), log


def pdf_text(path, *options):
    command = ["pdftotext", *options, path, "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode()
