import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpviz
from bpviz.algebra.tree import Quantity
from bpviz.engine.plan import make_plan
from bpviz.engine.train import as_experiment
from bpviz.explain.view import View
from bpviz.practice.exercises import Exercise
from bpviz.practice.homework import (
    WAYS,
    box_texts,
    change_way,
    grids,
    groups,
    is_homework,
    read_homework,
    setting_names,
    shown,
    write_homework,
)
from bpviz.practice.statement import statement
from bpviz.sources.examples import EXAMPLES, example
from bpviz.workspace.identity import identity

SLIDE = {
    **{"x₁": "0,8", "x₂": "0,3", "t₁": "1"},
    **{"bias → z₁": "-0,3", "bias → z₂": "0,4", "bias → z₃": "0,1"},
    **{"x₁ → z₁": "0,2", "x₁ → z₂": ",3", "x₁ → z₃": "−0,1"},
    **{"x₂ → z₁": "0.5", "x₂ → z₂": " 0,1 ", "x₂ → z₃": "- 0,2"},
    **{"bias → y₁": "-0,1", "z₁ → y₁": "0,5", "z₂ → y₁": "-0,3", "z₃ → y₁": "-0,4"},
}


def boxes(texts, view=None):
    return [box for group in groups(texts, view or View()) for row in group.rows for box in row]


def typed(slide=SLIDE, **changes):
    texts = {"shape": "2-3-1", "alpha": "0,2"}
    return texts | {box.key: slide[box.label.split(": ")[-1]] for box in boxes(texts)} | changes


def test_the_boxes_mean_what_their_labels_say_and_the_slip_is_found():
    v = np.array([[-0.3, 0.4, 0.1], [0.2, 0.3, -0.1], [0.5, 0.1, -0.2]])
    w = np.array([0.5, -0.3, -0.4])
    z = 1 / (1 + np.exp(-np.array([1, 0.8, 0.3]) @ v))
    y = 1 / (1 + np.exp(0.1 - z @ w))
    delta = (1 - y) * y * (1 - y)
    answers = {
        Quantity("y", 2, None, 1): f"{y:.4f}",
        Quantity("delta_in", 1, None, 1): f"{delta * w[0]:.4f}",
        Quantity("delta_in", 1, None, 2): f"{delta * (w + 0.2 * delta * z)[1]:.4f}",
    }
    marks = Exercise(read_homework(typed(), View())).mark(answers)
    assert [marks[line].verdict for line in answers] == ["correct", "correct", "wrong"]
    assert marks[list(answers)[-1]].mistake == "updated_weight"


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (typed(SLIDE | {"x₂ → z₁": " "}), "“v₂₁: x₂ → z₁” is still empty"),
        (typed(SLIDE | {"t₁": "1 0"}), "“Pattern 1, t₁” needs one number"),
        (typed(SLIDE | {"x₁": "1e999"}), "needs one number"),
        (typed(alpha=""), "Learning rate α"),
        (typed(momentum="1"), "momentum"),
        (typed(shape="2-1"), "not a network"),
        (typed(shape="2-0-1"), "not a network"),
        (typed(shape="2-999-1"), "128"),
        (typed(shape="9999-2-1"), "at most"),
    ],
)
def test_a_refusal_names_its_box(texts, words):
    with pytest.raises(bpviz.InputError, match=words):
        read_homework(texts, View())


def test_a_further_input_gets_an_empty_box_and_not_the_target():
    with pytest.raises(bpviz.InputError, match="x₃” is still empty"):
        read_homework(typed(shape="3-3-1"), View())


@given(
    st.lists(st.integers(1, 3), min_size=3, max_size=5),
    st.integers(1, 8),
    st.sampled_from(["trained", "frozen", "none"]),
    st.sampled_from([View(), View(lang="id", notation="setiawan")]),
    st.integers(0, 999),
)
def test_a_problem_comes_back_as_it_was_typed(sizes, patterns, bias, view, seed):
    texts = {"shape": "-".join(map(str, sizes)), "patterns": str(patterns), "bias": bias}
    numbers = np.random.default_rng(seed)
    texts |= {box.key: str(numbers.integers(1, 99) / 100) for box in boxes(texts, view)}
    plan = make_plan(read_homework(texts | {"alpha": "0.25"}, view))
    assert is_homework(plan.experiment)
    again = shown({}, plan, view.lang)
    again |= box_texts(again)
    assert {key: again[key].replace(",", ".") for key in texts} == texts


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worked_example_can_be_typed_as_a_homework(name):
    book = example(name)
    copied = read_homework(write_homework(make_plan(book), "id"), View())
    rows = [list(Exercise(one).key.trace.rows()) for one in (book, copied)]
    assert rows[0] == rows[1]


def test_the_first_steps_previous_changes_are_one_sentence():
    xor = bpviz.Experiment(bpviz.load("xor"), bpviz.Settings(momentum=0.5))
    first, second = (statement(Exercise(xor, pattern), View()) for pattern in (1, 2))
    assert "previous Δ is 0" in first.sentence and "previous Δ" not in second.sentence
    assert sum(map(len, second.groups)) - sum(map(len, first.groups)) == make_plan(xor).weight_count


def test_a_softmax_homework_can_be_typed():
    texts = {"shape": "1-1-2", "output_activation": "softmax", "loss": "cross_entropy"}
    texts |= {box.key: "0" if box.label == "t₁" else "1" for box in boxes(texts)}
    trace = Exercise(read_homework(texts | {"alpha": "1"}, View())).key.trace
    assert pytest.approx(np.log(2)) == trace.E  # equal weights give each class a half


@pytest.mark.parametrize("change", [{"scaling": "minmax"}, {"order": "shuffled"}])
def test_a_problem_that_the_boxes_would_change_is_no_homework(change):
    mazur = bpviz.load("mazur")
    assert is_homework(mazur)
    assert not is_homework(mazur.with_settings(**change))


def test_the_form_asks_a_batch_rule_for_no_stopping_setting():
    texts = typed(optimizer="traingd")
    assert "alpha" in setting_names(texts) and "min_grad" not in setting_names(texts)
    assert is_homework(read_homework(texts, View()))


def used(draft, over):
    return read_homework(shown(draft, over, "en"), View(), over and over.experiment)


@pytest.mark.parametrize("name", ["iris", "xor", *EXAMPLES])
@pytest.mark.parametrize("way", WAYS)
def test_the_untouched_form_is_the_problem_in_use(name, way):
    plan = make_plan(as_experiment(bpviz.load(name)))
    again = make_plan(used({"way": way}, plan))
    assert again.settings == plan.settings
    assert np.array_equal(again.patterns.x, plan.patterns.x)
    for one, other in zip(again.first_weights.matrices, plan.first_weights.matrices, strict=True):
        assert one == pytest.approx(other, abs=5e-5 if plan.experiment.weights is None else 0)


@given(st.lists(st.sampled_from(WAYS), max_size=5), st.sampled_from(["trained", "none"]))
def test_the_numbers_go_along_from_one_way_of_typing_to_another(ways, bias):
    draft = typed(bias=bias)
    before = used(draft, None)
    for way in ways:
        change_way(draft, None, "en", way)
    assert identity(used(draft, None)) == identity(before)


def test_a_pasted_matrix_fills_the_boxes_and_a_box_changes_its_cell():
    over, draft = make_plan(bpviz.load("han-kamber")), {"way": "matrices"}
    x, t, _, w = grids(shown(draft, over, "en"))
    for grid, text in ((x, "1 0 1\n0 0,5 0"), (t, "1\n0"), (w, "[0.7, 0.8, 0.9]")):
        grid.paste(draft, text)
    change_way(draft, over, "en", "boxes")
    boxes = box_texts(shown(draft, over, "en"))
    assert (boxes["0_1_1"], boxes["2_2_0"], boxes["1_0_0"]) == ("0,5", "0.9", "-0.4")
    draft |= {"2_1_0": "", "patterns": "1"}
    change_way(draft, over, "en", "matrices")
    with pytest.raises(bpviz.InputError, match="W: row 2, column 1"):
        used(draft, over)
    assert (draft["table_0"], draft["table_2"]) == ("1  0  1", "0.7\n?\n0.9")


def test_a_matrix_course_types_w_with_a_row_for_each_unit_and_b_apart():
    view, over, draft = View(notation="ng"), make_plan(bpviz.load("mazur")), {"way": "layers"}

    def weights():
        return read_homework(shown(draft, over, "en"), view, over.experiment).weights

    draft |= {"1_W": "[[1, 2], [3, 4]]", "1_b": "5 6"}
    assert weights()[0].tolist() == [[5, 6], [1, 3], [2, 4]]
    assert np.array_equal(weights()[1], over.first_weights.matrices[1])
    draft["2_b"] = "7"
    for way in ("boxes", "layers"):  # what does not fit is still there to be mended
        change_way(draft, over, "en", way)
    with pytest.raises(bpviz.InputError, match=r"b\[2\] needs 2 rows"):
        weights()
    draft["2_b"] = "7\n8"
    change_way(draft, over, "en", "boxes")
    assert [matrix[:2].tolist() for matrix in weights()] == [[[5, 6], [1, 3]], [[7, 8], [0.4, 0.5]]]


def test_another_network_takes_none_of_the_old_ones_weights():
    over = make_plan(bpviz.load("mazur"))
    wider, other = (box_texts(shown({"shape": s}, over, "en")) for s in ("2-3-2", "3-2-2"))
    assert [text for text in wider.values() if text] == ["0.05", "0.1", "0.01", "0.99"]
    assert not any(other.values())
