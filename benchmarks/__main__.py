"""`python -m benchmarks [NAME ...]` prints each figure beside its target, as a Markdown table."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
print("| Figure | Measured | Must | Goal | |\n| --- | --- | --- | --- | --- |")
for name in sys.argv[1:] or modules:
    module = None if name.startswith("_") else import_module(f"benchmarks.{name}")
    for figure in getattr(module, "figures", list)():
        amounts = (figure.value, figure.must, figure.goal)
        cells = [
            "" if amount is None else f"{float(f'{amount:.3g}'):g} {figure.unit}"
            for amount in amounts
        ]
        missed = "goal missed" if not figure.meets(figure.goal) else ""
        missed = "**must missed**" if not figure.meets(figure.must) else missed
        print("|", " | ".join([figure.name, *cells, missed]), "|", flush=True)
