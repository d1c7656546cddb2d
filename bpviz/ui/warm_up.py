"""The server's start: what the first screen needs gets ready while the browser loads the page."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st

from bpviz.data.builtin import built_in
from bpviz.engine.laid_out import clear_unused
from bpviz.engine.train import train
from bpviz.errors import InputError
from bpviz.studies.worker import compile_kernel
from bpviz.ui.internals.network import ask_no_other_host, welcome
from bpviz.ui.internals.server import free_memory, tune_process

FIRST_PAGE_DRAWN = threading.Event()
PATIENCE_SECONDS = 10  # for a first visitor, before the rest gets ready anyway
SWEEP_SECONDS = 60


@asynccontextmanager
async def warm_up(app: st.App) -> AsyncIterator[None]:
    tune_process()
    ask_no_other_host()
    welcome()
    threading.Thread(target=_get_ready, daemon=True).start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        clear_unused(SWEEP_SECONDS)
        free_memory()


def _get_ready() -> None:
    gc.freeze()  # the libraries' objects are here to stay; collections need not walk them
    try:
        run = train(built_in("iris"), progress=False)
    except InputError:  # Numba cannot be loaded, which the page will say
        return
    run.trace(1, 1)
    FIRST_PAGE_DRAWN.wait(PATIENCE_SECONDS)
    for slow in ("pandas", "plotly.graph_objects", "pyarrow", "scipy.stats"):
        import_module(slow)  # or the first visitor to need it would wait
    run.snapshot(1).answers(run.plan.patterns.x)
    compile_kernel(run.settings.optimizer, grouped=True)  # the others, only when they are chosen
    gc.freeze()
