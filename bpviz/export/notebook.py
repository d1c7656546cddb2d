"""A run or a trace as a notebook shows it. Neither needs a server or a network."""

from collections.abc import Iterator
from html import escape

from bpviz.engine.run import Run
from bpviz.engine.trace import Trace
from bpviz.errors import InputError
from bpviz.explain.score_tables import scores_table
from bpviz.explain.summary import naive_sentence, network_sentence, stop_sentence
from bpviz.explain.view import View
from bpviz.export import pictures, render
from bpviz.export.blocks import Paragraph, Picture, Table
from bpviz.export.html import html_of
from bpviz.export.selection import select

PLAYER_HEIGHT = 640


def html(shown: Run | Trace, view: View | None = None) -> str:
    if isinstance(shown, Run):
        return html_of(_outcome(shown, view or View()))
    return _player(shown, view or View())


def _outcome(run: Run, view: View) -> Iterator[Paragraph | Table | Picture]:
    yield Paragraph(network_sentence(run, view.lang))
    yield Paragraph(stop_sentence(run, view))
    columns = scores_table(run, view)
    yield Table([list(columns), *zip(*columns.values(), strict=True)])
    yield Paragraph(naive_sentence(run, view.lang) or "")
    if curve := pictures.error_curve(run, view):
        yield curve


def _player(trace: Trace, view: View) -> str:
    """In a frame of its own, a player hears only the keys that are meant for it."""
    if not isinstance(trace.run, Run):  # a row that was only fed forward is no step of a run
        return trace.to_frame().to_html(max_rows=60, index=False)
    selection = select(trace.run, trace.epoch, trace.pattern)
    try:
        page = b"".join(render(selection, ".html", view)).decode()
    except InputError as error:
        return html_of([Paragraph(error.message.text(view.lang))])
    return (
        f'<iframe title="bpviz · {escape(selection.describe(view.lang))}" srcdoc="{escape(page)}"'
        ' sandbox="allow-scripts" allow="fullscreen; clipboard-write"'
        f' style="width: 100%; height: {PLAYER_HEIGHT}px; border: 0"></iframe>'
    )


class Shown:
    """A run or a trace in another language or notation."""

    def __init__(self, shown: Run | Trace, view: View) -> None:
        self.shown, self.view = shown, view

    def _repr_html_(self) -> str:
        return html(self.shown, self.view)

    def __repr__(self) -> str:
        return repr(self.shown)


def show(shown: Run | Trace, **view: object) -> Shown:
    """A run or a trace for a notebook's cell, in another language or notation than the default.

    Parameters
    ----------
    shown : Run or Trace
    **view
        `lang`, `notation`, `decimals`, `rounding`.

    Examples
    --------
    >>> trace = bpviz.train("mazur").trace()
    >>> player = bpviz.show(trace, notation="setiawan", lang="id")
    """
    if not isinstance(shown, Run | Trace):
        raise InputError("errors.show_arguments")
    return Shown(shown, View(**view))
