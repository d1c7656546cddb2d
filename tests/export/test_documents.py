"""Word, LaTeX and Markdown, opened by LibreOffice, pdflatex and a CommonMark parser."""

import html
import io
import re
import zipfile
from xml.etree import ElementTree

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import bpviz
from bpviz.explain.view import View
from bpviz.export import FORMATS, render
from bpviz.export.selection import select
from tests.export.tools import (
    AWKWARD_NAMES,
    awkward_run,
    libreoffice,
    pdf_text,
    pdflatex,
    wide_run,
)
from tests.strategies import experiments, random_data

pytestmark = pytest.mark.slow

RIGHT_MARGIN = 595.3 - 70.8  # points, on A4
# Mazur (2015): the two outputs, the error, and the first new output weight
MAZUR = ("0.751365070", "0.772928465", "0.298371109", "0.358916480")


def samples():
    iris = bpviz.train(bpviz.load("iris"), bpviz.Settings(max_epochs=3, batch_size=2))
    relu = bpviz.Settings(hidden_activation="relu", loss="mae", scaling="standard", max_epochs=2)
    numbers = bpviz.train(random_data(1, task="numbers"), relu)
    matlab = {
        name: bpviz.train(bpviz.load("iris"), bpviz.Settings(optimizer=name, max_epochs=2))
        for name in ("traingdx", "trainrp", "trainlm")
    }
    adam = bpviz.Settings(optimizer="adam", max_epochs=2, batch_size=2, l2=0.01)
    return {
        "adam": (bpviz.train(bpviz.load("xor"), adam), 2, "1-2", {"summary": True}),
        "traingdx": (matlab["traingdx"], 2, 105, {"notation": "setiawan"}),
        "trainrp": (matlab["trainrp"], 2, 105, {"lang": "id"}),
        "trainlm": (matlab["trainlm"], 2, 105, {"summary": True}),
        "mazur": (bpviz.train(bpviz.load("mazur")), 1, 1, {"decimals": 9}),
        "iris": (iris, 2, "104-105", {"lang": "id", "notation": "setiawan", "summary": True}),
        "numbers": (numbers, 1, 2, {"rounding": "calculator"}),
        "wide": (wide_run(), 1, 2, {"decimals": 10, "lang": "id"}),
        "ng": (iris, 2, "103-105", {"notation": "ng", "lang": "id"}),
        "nielsen": (wide_run(), 1, 2, {"notation": "nielsen", "decimals": 10}),
        "names": (awkward_run(), 1, 1, {}),
    }


def saved(folder, ending):
    for name, (run, epoch, pattern, options) in samples().items():
        bpviz.save(run, folder / f"{name}{ending}", epoch, pattern, **options)
        yield folder / f"{name}{ending}"


@pytest.fixture(scope="module")
def word_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    libreoffice(list(saved(folder, ".docx")), "pdf", folder)
    return folder


@pytest.fixture(scope="module")
def latex_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("latex")
    for path in saved(folder, ".tex"):
        assert r"Overfull \hbox" not in pdflatex(path)[1], path.name
    return folder


@pytest.fixture(params=["word_files", "latex_files"])
def printed(request):
    return request.getfixturevalue(request.param)


def test_no_line_runs_off_the_page(printed):
    pdfs = list(printed.glob("*.pdf"))
    assert len(pdfs) == 11
    for pdf in pdfs:
        boxes = pdf_text(pdf, "-bbox")
        assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < RIGHT_MARGIN + 1, pdf.name
        assert "¿" not in boxes  # LibreOffice's mark for an equation that it cannot read


def test_the_published_numbers_are_printed(printed):
    text = pdf_text(printed / "mazur.pdf")
    assert all(number in text for number in MAZUR)


def test_names_stay_text_in_print(printed):
    text = pdf_text(printed / "names.pdf")
    assert [name for name in AWKWARD_NAMES if name not in text] == []


def test_word_has_real_headings_tables_pictures_and_equations(word_files):
    document = docx.Document(word_files / "iris.docx")
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings[:4] == ["Arsitektur jaringan", "Data", "Normalisasi", "Bobot awal"]
    assert headings[-2:] == ["Akhir epoch 2", "Hasil pelatihan"]
    assert len(document.inline_shapes) == 2  # the network and the curve
    assert len(document.tables) > 10
    xml = zipfile.ZipFile(word_files / "iris.docx").read("word/document.xml").decode()
    assert xml.count("<m:oMath>") > 200
    assert "<m:f>" in xml


def test_word_and_latex_have_real_matrices(word_files, latex_files):
    xml = zipfile.ZipFile(word_files / "ng.docx").read("word/document.xml").decode()
    assert (
        xml.count("<m:m>") == (latex_files / "ng.tex").read_text("utf-8").count("n{bmatrix}") > 50
    )


def test_the_deepest_networks_picture_fits_in_texs_memory(tmp_path):
    deepest = bpviz.Settings(hidden=(7,) * 6, max_epochs=1, init="random")
    bpviz.save(bpviz.train(random_data(1, inputs=7), deepest), tmp_path / "a.tex", 1, 1)
    assert "7-7-7-7-7-7-7-3" in pdf_text(pdflatex(tmp_path / "a.tex")[0])


def test_markdown_keeps_names_as_text(tmp_path):
    bpviz.save(awkward_run(), tmp_path / "a.md", 1, 1)
    page = MarkdownIt().enable("table").render((tmp_path / "a.md").read_text("utf-8"))
    cells = [html.unescape(cell) for cell in re.findall(r"<td>([^<]*)</td>", page)]
    assert set(AWKWARD_NAMES) <= set(cells)
    assert "<script" not in page


def test_markdowns_formulas_compile(tmp_path):
    formulas = [
        formula
        for path in saved(tmp_path, ".md")
        for formula in re.findall(r"\n\n\$\$\n(.*?)\n\$\$(?=\n\n)", path.read_text("utf-8"), re.S)
    ]
    assert len(formulas) > 80
    body = "\n".join(f"\\[{formula}\\]" for formula in formulas)
    start = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "all.tex").write_text(start + body + r"\end{document}", "utf-8")
    assert "E =" in pdf_text(pdflatex(tmp_path / "all.tex")[0])


def test_the_diagram_is_a_whole_svg_with_the_patterns_numbers(tmp_path):
    run = awkward_run()
    bpviz.save(run, tmp_path / "a.svg", 2, 3)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    text, trace = "".join(root.itertext()), run.trace(2, 3)
    assert len(root.findall("{http://www.w3.org/2000/svg}path")) == run.plan.weight_count
    assert all(View().number(number) in text for number in (*trace.y, *trace.delta_j))
    assert all(name in text for name in AWKWARD_NAMES)


@settings(max_examples=12)
@given(
    experiments(most_units=3),
    st.builds(
        View,
        **{n: st.sampled_from(View.fields[n].options) for n in ("lang", "notation", "rounding")},
        decimals=st.integers(1, 10),
    ),
)
def test_any_network_goes_into_any_format(experiment, view):
    selection = select(bpviz.train(experiment), 2, "6-7", summary=True)
    for ending in FORMATS:
        content = b"".join(render(selection, ending, view))
        assert len(content) > 1000
        if ending == ".docx":
            assert docx.Document(io.BytesIO(content)).tables
        if ending in (".tex", ".md", ".svg"):
            assert "\ue000".encode() not in content  # no blank is left unfilled


@pytest.mark.parametrize("rounding", View.rounding.options)
@pytest.mark.parametrize("ending", FORMATS)
def test_a_run_that_overflows_is_exported_too(tmp_path, ending, rounding):
    wild = bpviz.Settings(hidden_activation="linear", output_activation="linear", alpha=100)
    run = bpviz.train(random_data(1, rows=12, inputs=1, outputs=2), wild)
    assert run.stop_reason == "diverged"
    bpviz.save(run, tmp_path / f"a{ending}", run.epochs, summary=True, rounding=rounding)
    assert (tmp_path / f"a{ending}").stat().st_size > 1000
    if ending == ".tex":
        pdflatex(tmp_path / "a.tex")
