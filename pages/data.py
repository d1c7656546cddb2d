"""Data: how do I use my own table, and what was done to it?"""

from bpviz.ui.data.overview import overview
from bpviz.ui.data.predicting import predicting
from bpviz.ui.data.preparing import preparing
from bpviz.ui.data.results import results
from bpviz.ui.data.source import one_of

PARTS = {"table": overview, "preparing": preparing, "results": results, "predict": predicting}

PARTS[one_of("data_part", "tab", list(PARTS))]()
