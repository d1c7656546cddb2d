import pytest
from hypothesis import HealthCheck, settings

from bpviz.cli import main

# The same examples every time, and no clock: speed belongs in benchmarks/.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if item.path.parent.name == "browser":
        item.add_marker("slow")
        # On shared cores a test can look too early. It gets one more try, which the summary lists,
        # unless the server or the page has crashed.
        item.add_marker(pytest.mark.flaky(reruns=1, rerun_except=["Traceback", "page's faults"]))


@pytest.fixture
def cli(capfd):
    """Runs `bpviz`, and gives its exit status, its output and its errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capfd.readouterr()

    return run
