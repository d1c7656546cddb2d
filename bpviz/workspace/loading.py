"""What a process for heavy work loads while the user is still choosing a file or an export."""

from importlib import import_module

from bpviz.data.builtin import built_in
from bpviz.engine.train import train


def load_ahead() -> None:
    import_module("bpviz.workspace.tables")
    train(built_in("iris"), progress=False).trace()
    for writer in ("excel", "word"):
        import_module(f"bpviz.export.{writer}")
