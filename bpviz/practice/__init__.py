"""Exercises, marking that names the mistake, and worksheets for a class."""

from bpviz.practice.checking import check
from bpviz.practice.classroom import mark_class
from bpviz.practice.exercises import exercise
from bpviz.practice.marks import Mark

__all__ = ["Mark", "check", "exercise", "mark_class"]
