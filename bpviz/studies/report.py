"""`bpviz.report`"""

from os import PathLike
from pathlib import Path

from bpviz.engine.predictor import checked_ahead
from bpviz.engine.run import Run
from bpviz.errors import InputError
from bpviz.explain.view import View
from bpviz.export.atomic_write import write_file
from bpviz.export.chapter import Chapter, check_ending
from bpviz.studies.analysis import Study
from bpviz.studies.chapter import study_chapter


def report(
    results: Run | Study,
    path: str | PathLike[str],
    ahead: int | None = None,
    worked: bool = False,
    *,
    score: str | None = None,
    part: str | None = None,
    **view: object,
) -> None:
    """Write a thesis's results chapter.

    Parameters
    ----------
    results : Run or Study
    path : str or path
        Its ending chooses Word (.docx) or Excel (.xlsx).
    ahead : int, optional
        How many periods of a series to forecast. By default, one window.
    worked : bool, default False
        Add one pattern, worked by hand.
    score : str, optional
        What a study's rows are compared by, such as "mape" or "epochs".
    part : str, optional
        The rows that pick a study's winner. By default "validation", if there are any.
    **view
        How it is written: `lang`, `notation`, `decimals`, `rounding`.

    Examples
    --------
    >>> run = bpviz.train(bpviz.load("elnino", window=6, test_last=24))
    >>> bpviz.report(run, "bab4.docx", ahead=12, lang="id")
    """
    ending = check_ending(Path(path).suffix.lower())
    if isinstance(results, Study):
        chapter = study_chapter(results, results.design.measure(score, part), View(**view))
    elif isinstance(results, Run) and not (score or part):
        chapter = Chapter(results, View(**view))
    else:
        raise InputError("chapter.run_or_study")
    chapter = chapter._replace(ahead=checked_ahead(ahead, chapter.run.data), worked=worked)
    write_file(Path(path), [chapter.file(ending)])
