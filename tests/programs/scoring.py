"""How well `check_gradients` does on the simulated students' programs."""

from collections import Counter

import bpviz
from tests.programs.students import LISTED, UNLISTED, case


def outcome(seed, bug):
    program = case(seed, bug)
    try:
        found = bpviz.check_gradients(**program.arguments)
    except bpviz.InputError:
        return {"refused": True, "blamed": not bug}
    if not bug:
        return {"blamed": not found.ok}
    named = (
        {"named": bug in found.mistakes} if bug in LISTED else {"misnamed": bool(found.mistakes)}
    )
    return {"located": found.layer == program.layer, **named}


def shares(right, each):
    """In percent, from so many right programs and so many with each bug."""
    bugs = [""] * right + [bug for bug in LISTED + UNLISTED for _ in range(each)]
    counts = Counter()
    for seed, bug in enumerate(bugs):
        counts.update(outcome(seed, bug))
    totals = {"blamed": right, "located": len(bugs) - right}
    totals |= {"named": each * len(LISTED), "misnamed": each * len(UNLISTED)}
    return {name: 100 * counts[name] / total for name, total in totals.items()}
