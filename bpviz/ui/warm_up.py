"""Getting the kernel ready while the browser is still loading the page."""

import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from bpviz.data.builtin import built_in
from bpviz.engine.train import train


@asynccontextmanager
async def warm_up(app: st.App) -> AsyncIterator[None]:
    threading.Thread(target=_first_run, daemon=True).start()
    yield


def _first_run() -> None:
    run = train(built_in("iris"), progress=False)
    run.trace(1, 1)
    run.learner_after(1).evaluate("train")
    gc.freeze()  # the libraries' objects are here to stay; collections need not walk them
