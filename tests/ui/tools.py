from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

from tests.harness import ROOT


def app(query="", page=None):
    if page:  # AppTest's own page switch would leave out app.py, and so the sidebar
        test = AppTest.from_function(_framed, args=[ROOT / "pages" / f"{page}.py"])
    else:
        test = AppTest.from_file(str(ROOT / "app.py"))
    test.default_timeout = 120
    test.query_params.update(parse_qsl(query))
    return test.run()


def _framed(path):
    from runpy import run_path
    from types import SimpleNamespace

    from bpviz.ui.frame import whole_page
    from bpviz.ui.sidebar import sidebar

    whole_page(SimpleNamespace(url_path=path.stem, run=lambda: run_path(str(path))), sidebar)


def work_of(test):
    return test.session_state["bpviz"].workspace


def widget(widgets, label):
    return next(found for found in widgets if found.label == label)
