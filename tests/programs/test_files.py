"""A program's arrays from files and from a paste, and whole batches in `bpviz.check`."""

import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bpviz
from bpviz.practice.programs.example import EXAMPLE, EXAMPLE_SETTINGS
from bpviz.practice.programs.files import check_named, read_arrays, read_pasted
from tests.programs import students
from tests.programs.test_gradients import HERE, network, published

SETTINGS = dict(zip(("hidden", "output", "loss"), EXAMPLE_SETTINGS, strict=True))


def named(wrong):
    planar = published("ng-planar", wrong)
    return {k: np.array(v) for k, v in (planar["weights"] | planar["gradients"]).items()}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_command_takes_an_npz(save, cli, tmp_path):
    save(tmp_path / "a.npz", **named(wrong=True), hidden="tanh", loss=0.69)
    status, out, _ = cli("check-gradients", tmp_path / "a.npz", "--loss", "cross_entropy", "--json")
    found = json.loads(out)
    assert (status, found["ok"], found["layer"]) == (0, False, 1)
    assert found["mistakes"] == ["slope_times_sum"]


@pytest.mark.parametrize("name", ["ng-planar", "ng-ml-ex4", "cs231n-two-layer"])
def test_the_command_takes_json(name, cli):
    assert cli("check-gradients", HERE / f"{name}.json", "--lang", "id")[1].startswith(
        "Gradien di semua lapisan sudah benar."
    )


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was opened",)


def test_pickles_and_false_sizes_are_refused(cli, tmp_path):
    np.savez(tmp_path / "pickle.npz", X=np.array([Trap()], object))
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("X.npy", header.getvalue())
    (tmp_path / "deep.json").write_text("[" * 100_000)
    (tmp_path / "cut.json").write_text('{"X": [1,\n')
    (tmp_path / "few.json").write_text('{"X": [1]}')
    causes = {"pickle.npz": "pickled", "huge.npz": "at most", "deep.json": "neither"}
    causes |= {"cut.json": "line 2", "few.json": "no array named Y", "none.npz": "no file"}
    for file, words in causes.items():
        status, _, err = cli("check-gradients", tmp_path / file)
        assert status == 2 and words in err, file


def in_rows(array, between):
    return "\n".join(between.join(map(repr, row)) for row in array.tolist())


PRINTS = {
    "print": lambda arrays: "\n".join(f"{k} = {a}" for k, a in arrays.items()),
    "dictionary": repr,
    "bare": lambda arrays: "First step\n" + "".join(f"{k} {a}\n" for k, a in arrays.items()),
    "json": lambda arrays: json.dumps({k: a.tolist() for k, a in arrays.items()}, indent=1),
    "float32": lambda arrays: "\n".join(f"{k}:\n{np.float32(a)!r}" for k, a in arrays.items()),
    "tensor": lambda arrays: "\r\n".join(
        f"{k}: Parameter containing:\ntensor({a.tolist()}, requires_grad=True) # ok"
        for k, a in arrays.items()
    ),
    "octave": lambda arrays: "".join(
        f"{k} =\n\n{in_rows(a, '   ')}\n\n" for k, a in arrays.items()
    ),
    "matlab": lambda arrays: "".join(
        f"{k} = [{in_rows(a, ' ').replace(chr(10), '; ')}];\n" for k, a in arrays.items()
    ),
    "commas": lambda arrays: "".join(
        f"{k}:\n{in_rows(a, chr(9)).replace('.', ',')}\n" for k, a in arrays.items()
    ),
}


@pytest.mark.parametrize("way", PRINTS)
def test_a_paste_is_read_however_it_was_printed(way):
    for wrong, names in ((False, ()), (True, ("slope_times_sum",))):
        found = check_named(read_pasted(PRINTS[way](named(wrong))), **SETTINGS)
        assert (found.ok, found.mistakes) == (not wrong, names)


def test_the_forms_example_and_new_weights():
    arrays = read_pasted(EXAMPLE)
    assert check_named(arrays, **SETTINGS).mistakes == ("activation_twice",)
    text = EXAMPLE.partition("dW1")[0] + "alpha = 0,5\n"
    for name in ("W1", "b1", "W2", "b2"):
        text += f"{name}_new = {np.array(arrays[name]) - 0.5 * np.array(arrays[f'd{name}'])}\n"
    assert check_named(read_pasted(text), **SETTINGS).layer == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[1, 2]]", "after its name"),
        ("X = [[1, 2]", "not closed"),
        ("X = [1, ..., 2]", "cut short"),
        ("X = np.random.randn(2, 3)", "not its code"),
        ("X = [1]\nX = [2]", "twice"),
        ("X = " + "1 " * 100_000, "200,000 characters"),
    ],
    ids=range(6),
)
def test_a_bad_paste_gets_its_cause(text, words):
    with pytest.raises(bpviz.InputError, match=words):
        read_pasted(text)


@settings(max_examples=150)
@given(st.integers(0, len(EXAMPLE)), st.integers(0, 12), st.text("[],;\n 0.1e-=W:", max_size=4))
def test_a_damaged_paste_is_checked_or_refused(at, cut, put):
    try:
        assert check_named(read_pasted(EXAMPLE[:at] + put + EXAMPLE[at + cut :]), **SETTINGS).text()
    except bpviz.InputError as error:
        assert error.message.text("id")


@settings(max_examples=100)
@given(st.integers(0, 3000), st.binary(min_size=1, max_size=3))
def test_a_damaged_npz_is_checked_or_refused(at, put):
    file = io.BytesIO()
    np.savez(file, **named(wrong=False))
    content = file.getvalue()
    at %= len(content)
    try:
        assert check_named(read_arrays(content[:at] + put + content[at + len(put) :])).text()
    except bpviz.InputError as error:
        assert error.message.text("id")


def batch(bug=""):
    """A run of one batch, and a program's gradients for it with the bias as row 0."""
    given = network(bug=bug)
    data = bpviz.Dataset(given["X"], 1.0 * given["Y"], "given", tuple("abcd"), tuple("xyz"))
    chosen = bpviz.Settings(
        hidden=5, hidden_activation="tanh", batch_size="all", alpha=0.5, momentum=0,
        scaling="none", train_fraction=1, max_epochs=1,
    )  # fmt: skip
    weights, gradients = (
        [np.vstack([b, W]) for W, b in given[k]] for k in ("weights", "gradients")
    )
    return bpviz.train(data, chosen, weights), weights, gradients


def table(names, matrices, **place):
    return [
        {"layer": layer, "quantity": name, "source": i, "unit": j + 1, "value": value, **place}
        for layer, (name, matrix) in enumerate(zip(names, matrices, strict=True), 1)
        for (i, j), value in np.ndenumerate(matrix)
    ]


@pytest.mark.parametrize("place", [{}, {"pattern": 6}])
def test_check_takes_a_batchs_gradients_and_steps(place):
    run, weights, gradients = batch()
    steps = [-0.5 * g for g in gradients]
    for answers in (
        table(("V_grad", "W_grad"), gradients, **place),
        table(("V_grad", "W_grad"), [g.round(4) for g in gradients], **place),
        table(("dV", "dW"), steps, **place),
        table(("V_new", "W_new"), map(np.add, weights, steps), **place),
    ):
        assert {mark.verdict for mark in bpviz.check(run, answers)} == {"correct"}


def test_check_still_takes_one_patterns_gradients_in_a_batch():
    run, weights, _ = batch()
    trace, student = run.trace(1, 2), students.Student("tanh", "sigmoid", "squared", 1)
    split = [W[1:] for W in weights], [W[0] for W in weights]
    own = students.like_cs231n(student, trace.x[None], trace.t[None], *split)[3]
    answers = table(("V_grad", "W_grad"), [np.vstack([b, W]) for W, b in own], pattern=2)
    assert {mark.verdict for mark in bpviz.check(run, answers)} == {"correct"}


@pytest.mark.parametrize(("bug", "name"), [("slope_times_sum",) * 2, ("slope_squared", None)])
def test_check_names_a_batchs_mistake_only_if_it_explains_the_layer(bug, name):
    run, _, gradients = batch(bug)
    marks = bpviz.check(run, table(("V_grad", "W_grad"), gradients))
    found = {(mark.answer.line.layer, mark.verdict, mark.mistake) for mark in marks}
    assert found == {(2, "correct", None), (1, "wrong", name)}
    assert marks[0].text("id") and "<table" in marks._repr_html_()


def test_a_printed_mark_is_a_sentence():
    (mark,) = bpviz.check("mazur", [{"layer": 1, "quantity": "z_in", "unit": 1, "value": "0.0275"}])
    assert str(mark).endswith(
        "= 0.0275 (epoch 1, pattern 1): Wrong. The bias is forgotten. The key has 0.3775."
    )
