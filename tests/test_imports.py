"""`lint-imports` keeps the packages in layers. It cannot see a circle through an `__init__.py`."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def circle_in(package):
    """Modules that import each other in a circle, at the top or inside functions; or None."""
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_no_files_import_each_other_in_a_circle():
    assert circle_in("bpviz") is None


@pytest.mark.parametrize("first", ["a", "__init__"])
def test_a_circle_is_found_inside_a_function_too(first, tmp_path, monkeypatch):
    name = "circular" if first == "__init__" else f"circular.{first}"
    folder = tmp_path / "circular"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / f"{first}.py").write_text("from circular.b import later\nNUMBER = 1\n")
    (folder / "b.py").write_text(f"def later():\n    from {name} import NUMBER\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert set(circle_in("circular")) == {name, "circular.b"}
