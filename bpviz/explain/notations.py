"""The notations. Each is a table of symbols and an index order, over a derivation.

To add one over a derivation that exists, add its table to `NOTATIONS`.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from bpviz.algebra.quantities import Symbol

Cell = TypeVar("Cell")


class Derivation(NamedTuple):
    """A way from the error back to the weights. The steps keep the δ rule's names in all."""

    name: str  # its section of `steps.toml`
    results: Mapping[str, str]  # what a step works out, where that is not its own kind
    weight_steps: tuple[str, ...]  # between a layer's δ and the update rule's steps
    by_gradient: bool  # it goes by the factors of ∂E/∂w, and not by δ
    in_matrices: bool = False  # it is shown a layer at a time; see `matrices.py`
    by_batch: bool = False  # and with a batch's patterns side by side

    def keeps_in_full(self, kind: str) -> bool:
        """A matrix product is one line, so a calculator does not round its running sum."""
        return self.by_batch and kind in ("W_grad_sum", "W_grad_sum_prev")


DELTA_RULE = Derivation("delta_rule", {}, ("W_sum",), by_gradient=False)
CHAIN_RULE = Derivation(
    "chain_rule",
    {"delta_in": "dE_dout", "delta": "dE_dnet", "dW": "W_grad", "W_sum": "W_grad_sum"},
    ("dW", "W_sum"),
    by_gradient=True,
)
MATRICES = CHAIN_RULE._replace(name="matrices", in_matrices=True)


class Notation(NamedTuple):
    source: str  # whom a document credits
    derivation: Derivation
    symbols: Mapping[str, Symbol]  # by a quantity's name or kind; the others keep the declared one
    receiver_first: bool = False  # w_kj and not w_jk, for the weight from j to k
    bias: str = ""  # its letter, unless it is written as the weight from unit 0
    with_layer: tuple[str, ...] = ()  # kinds whose symbol always says its layer
    cites_kholis: bool = False  # steps give their equation's number in Kholis (2015)
    cites: Mapping[str, str] = {}  # the names that its source gives to steps
    layer_brackets: str = "()"  # around a layer's number
    input_layer: int = 0  # its number
    capitals: tuple[str, ...] = ("W",)  # kinds whose whole matrix has a capital letter
    function: str = "f"  # the activation's letter
    cell_by_cell: str = "⊙"


_FAUSETT = {"x": "x", "t": "t", "z_in": "z_in", "z": "z", "y_in": "y_in", "y": "y"}
_FAUSETT |= {"V": "v", "W": "w", "delta_in": "δ_in"}
_LAYERS: dict[str, Symbol] = {**_FAUSETT, "t": "y", "z_in": "z", "y_in": "z", "z": "a", "y": "a"}
_LAYERS |= {"V": "w", "in_batch": "m", "units": ("letters", "p", "K")}
_LAYERS |= {"W_sum": ("as", "W_grad_sum", "W_grad_sum")}

NOTATIONS = {
    "kholis": Notation("Kholis (2015)", DELTA_RULE, _FAUSETT, cites_kholis=True),
    "siang": Notation(
        "Siang",
        DELTA_RULE,
        _FAUSETT | {"z_in": "z_net", "y_in": "y_net", "delta_in": "δ_net"},
        receiver_first=True,
    ),
    "setiawan": Notation(
        "Setiawan",
        CHAIN_RULE,
        {**_FAUSETT, "t": "y", "z_in": "a", "z": "h", "y_in": "a", "y": "ŷ", "V": "w", "alpha": "η"}
        | {"slope": ("∂", "out", "net_in"), "W_sum": ("as", "W_grad_sum", "W_grad_sum")},
        bias="b",
        with_layer=("net_in", "W"),
    ),
    "ng": Notation(
        "Andrew Ng",
        MATRICES._replace(by_batch=True),
        {
            **_LAYERS,
            "E": "ℒ",
            "slope": ("call", "g′", "()", "net_in"),
            "W_grad": ("d", "W"),
            "dE_dout": ("d", "out"),
            "dE_dnet": ("d", "net_in"),
        },
        receiver_first=True,
        bias="b",
        with_layer=("net_in", "out", "W"),
        layer_brackets="[]",
        capitals=("W", "x", "t", "net_in", "out"),
        function="g",
        cell_by_cell="∗",
    ),
    "nielsen": Notation(
        "Michael Nielsen",
        MATRICES,
        {
            **_LAYERS,
            "x": "a",
            "E": "C",
            "slope": ("call", "σ′", "()", "net_in"),
            "alpha": "η",
            "dE_dout": ("∇", "E", "out"),
            "dE_dnet": "δ",
        },
        receiver_first=True,
        bias="b",
        with_layer=("x", "net_in", "out", "W", "dE_dnet"),
        cites={"delta_k": "BP1", "delta_j": "BP2", "bias": "BP3", "weights": "BP4"},
        layer_brackets="",
        input_layer=1,
        capitals=(),
        function="σ",
    ),
}


def laid_out(rows: list[list[Cell]], notation: str) -> list[list[Cell]]:
    """A table of weights with a row for each source, or [out, in] in a matrix notation."""
    if NOTATIONS[notation].derivation.in_matrices:
        return [list(column) for column in zip(*rows, strict=True)]
    return rows
