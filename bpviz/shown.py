"""How the engine's results reach a notebook, although the engine knows nothing of pictures."""

from importlib import import_module


class ShownInNotebooks:
    def _repr_html_(self) -> str:
        """Jupyter calls this. It stands above every package, so the name is looked up only now."""
        html: str = import_module("bpviz.export.notebook").html(self)
        return html
