"""The sidebar's controls for how the steps are told. None of them changes a run."""

from typing import Any

from bpviz.explain.view import View
from bpviz.locales import LANGUAGES
from bpviz.locales.numbers import MAX_DECIMALS
from bpviz.ui.binding import Held
from bpviz.ui.session import t, workspace
from bpviz.ui.widgets import segments, select, switch, whole_number


def language() -> None:
    segments(t("settings.label.lang"), LANGUAGES, _choice("lang"), width="stretch")


def view_controls() -> None:
    select(
        t("settings.label.notation"),
        {notation: t(f"settings.notation.{notation}") for notation in View.notation.options},
        _choice("notation"),
        help=t("settings.help.notation"),
        filter_mode=None,
    )
    whole_number(t("settings.label.decimals"), 1, MAX_DECIMALS, _choice("decimals"))
    rounding = _choice("rounding")
    by_calculator = rounding._replace(
        value=workspace().view.by_calculator,
        keep=lambda on: rounding.keep("calculator" if on else "display"),
    )
    switch(t("export.calculator.switch"), by_calculator, help=t("export.calculator.help"))


def _choice(name: str) -> Held[Any]:
    work = workspace()

    def keep(value: object) -> None:
        work.choose_view(View(**{name: value}))

    return Held(name, getattr(work.view, name), keep, work)
