"""Round numbers for an axis, on the page and in print. At least two lie within the values."""

import math

from bpviz.locales.numbers import plain_number, power_of_ten

MOST_STEPS = 6
NARROW = 5  # highest ÷ lowest; a narrower range may hold fewer than two of 1, 2, 5, 10, …
FEW_DECADES = 2


def even_ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """From at or below `low` to at or above `high`, in steps of 1, 2 or 5 times a power of ten."""
    if high - low <= 1e-9 * abs(high):
        margin = abs(high) / 10 or 1
        low, high = low - margin, high + margin
    power = math.floor(math.log10((high - low) / MOST_STEPS))
    steps = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    step = max(next(step for step in steps if (high - low) / step <= MOST_STEPS + 1e-9), least_step)
    places = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [float(f"{place * step:.12g}") for place in places]


def log_ticks(low: float, high: float) -> list[float]:
    """Likewise for positive values on a logarithmic axis."""
    low, high = (min(max(end, 1e-250), 1e250) for end in (low, high))
    if high < NARROW * low:
        return [tick or float(f"{low:.0e}") / 2 for tick in even_ticks(low, high)]
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    if math.log10(high) - math.log10(low) > FEW_DECADES:
        step = math.ceil((last - first) / MOST_STEPS)
        return [float(f"1e{min(power, 300)}") for power in range(first, last + step, step)]
    marks = [float(f"{digit}e{p}") for p in range(first - 1, last + 1) for digit in (1, 2, 5)]
    start = max(mark for mark in marks if mark <= low)
    return [mark for mark in marks if start <= mark <= min(m for m in marks if m >= high)]


def tick_text(tick: float, lang: str) -> str:
    """0.002 and 50,000, but 10⁻⁶."""
    if tick and not 1e-4 <= abs(tick) < 1e13:
        return power_of_ten(tick, lang)
    return plain_number(int(tick) if tick.is_integer() else tick, lang)
