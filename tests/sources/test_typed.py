import pytest

import bpviz
from bpviz.sources.typed import read_typed, typed_weights, write_typed


@pytest.mark.parametrize(
    "text",
    [
        "0.5 -0.25\n1 0",
        "0,5\t-0,25\r\n1\t0\r\n\r\n",
        "0,5; −0,25;\n1;0",
        "[[0.5, -0.25],\n [1, 0]]",
        "[[0.5, -0.25], [1, 0]]",
        "[0.5 -0.25; 1 0]",
        "0.5,-0.25\n1,0",
        "\ufeff| .5 | – 0,25 |\n| +1 |\u00a00,0 |",
    ],
)
def test_tables_as_people_paste_them(text):
    assert read_typed("V", text, 2).tolist() == [[0.5, -0.25], [1, 0]]


def test_the_width_settles_what_a_comma_means():
    assert read_typed("t", "0,5", 1).tolist() == [[0.5]]
    assert read_typed("t", "0,5", 2).tolist() == [[0, 5]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n3", "row 2 needs 2"),
        ("1 2\n3 O.5", "row 2, column 2"),
        ("0,5,0,25", "not 4"),
        (" ", "empty"),
    ],
)
def test_a_bad_value_is_named(text, message):
    with pytest.raises(bpviz.InputError, match=message):
        read_typed("V", text, 2)


@pytest.mark.parametrize("lang", ["en", "id"])
def test_what_the_form_offers_reads_back_exactly(lang):
    weights = bpviz.train(bpviz.load("iris")).weights
    texts = {name: write_typed(matrix, lang) for name, matrix in zip("VW", weights, strict=True)}
    read = typed_weights(texts, (4, 2, 3), with_bias=True)
    assert [m.tolist() for m in read] == [m.tolist() for m in weights]
    with pytest.raises(bpviz.InputError, match="V needs 4 rows, not 5"):
        typed_weights(texts, (4, 2, 3), with_bias=False)


@pytest.mark.parametrize(
    "text",
    [
        "-0,1 0,5 − 0,3",
        "[-0.1, 0.5, -0.3]",
        "[[-0.1 0.5 -0.3]]",
        "[-0.1; 0.5; -0.3]",
        "[[-0.1 ], [0.5 ], [-0.3]]",
    ],
)
def test_one_units_weights_may_stand_in_a_row(text):
    weights = typed_weights({"V": "1 2\n3 4", "W": text}, (1, 2, 1), with_bias=True)
    assert weights[1].tolist() == [[-0.1], [0.5], [-0.3]]
