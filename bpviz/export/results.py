"""A run's results chapter as bytes. `bpviz.report` writes it to a file."""

from bpviz.engine.run import Run
from bpviz.explain.view import View
from bpviz.export.chapter import Chapter


def results_document(run: Run, view: View) -> bytes:
    return Chapter(run, view).file(".docx")


def results_workbook(run: Run, view: View) -> bytes:
    return Chapter(run, view).file(".xlsx")
