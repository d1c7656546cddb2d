"""A study's results chapter as bytes. `bpviz.report` writes it to a file."""

from bpviz.explain.view import View
from bpviz.studies.analysis import Study
from bpviz.studies.chapter import study_chapter
from bpviz.studies.measure import Measure


def study_document(study: Study, measure: Measure, view: View) -> bytes:
    return study_chapter(study, measure, view).file(".docx")
