import bpviz
from bpviz.explain.summary import stop_sentence
from bpviz.explain.view import View


def test_a_diverged_run_says_so_if_it_keeps_earlier_weights_than_its_last():
    def sentence(optimizer):
        linear = {"hidden_activation": "linear", "output_activation": "linear"}
        settings = bpviz.Settings(optimizer=optimizer, alpha=100, **linear)
        return stop_sentence(bpviz.train(bpviz.load("xor"), settings), View())

    assert sentence("traingd").startswith("Diverged")
    assert sentence("traingd").endswith("the first weights, so those are kept.")
    assert sentence("sgd").endswith("from before it are kept.")
