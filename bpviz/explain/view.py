"""How the steps are shown. None of this changes a run."""

from bpviz.explain.notations import NOTATIONS
from bpviz.fields import Choice, Choices, Whole
from bpviz.locales import LANGUAGES
from bpviz.locales.numbers import MAX_DECIMALS, amount, rounded_number


class View(Choices):
    lang = Choice(*LANGUAGES)
    notation = Choice(*NOTATIONS)
    decimals = Whole(4, 1, MAX_DECIMALS)
    detail = Choice("matrix", "weight")  # Δ and the update: a matrix a step, or a weight a step
    rounding = Choice("display", "calculator")  # a calculator's rounded results are carried on

    @property
    def by_calculator(self) -> bool:
        return self.rounding == "calculator"

    def number(self, value: float) -> str:
        return rounded_number(value, self.decimals, self.lang)

    def amount(self, value: float) -> str:
        """For a value in the data's own units, which may be money."""
        return amount(value, self.decimals, self.lang)
