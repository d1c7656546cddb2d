"""The server's start: the kernel gets ready while the browser is still loading the page."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st

from bpviz.data.builtin import built_in
from bpviz.engine.train import train
from bpviz.studies.worker import compile_kernel
from bpviz.ui.internals.server import tune_process


@asynccontextmanager
async def warm_up(app: st.App) -> AsyncIterator[None]:
    tune_process()
    threading.Thread(target=_first_run, daemon=True).start()
    yield


def _first_run() -> None:
    run = train(built_in("iris"), progress=False)
    run.trace(1, 1)
    run.snapshot(1).evaluate("train")
    run.snapshot(1).answers(run.plan.patterns.x)
    for slow in ("pandas", "plotly.graph_objects", "pyarrow", "scipy.stats"):
        import_module(slow)  # or the first visitor to need it would wait
    compile_kernel(run.settings.optimizer, grouped=True)  # the others, only when they are chosen
    gc.freeze()  # the libraries' objects are here to stay; collections need not walk them
