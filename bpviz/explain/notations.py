"""The notations. Each is a table of symbols and an index order, over a derivation.

To add one over a derivation that exists, add its table to `NOTATIONS`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from bpviz.algebra.quantities import Symbol


class Derivation(NamedTuple):
    """A way from the error back to the weights. The steps keep the δ rule's names in all."""

    name: str  # its section of `steps.toml`
    results: Mapping[str, str]  # what a step works out, where that is not its own kind
    weight_steps: tuple[str, ...]  # between a layer's δ and the update rule's steps
    by_gradient: bool  # it goes by the factors of ∂E/∂w, and not by δ


DELTA_RULE = Derivation("delta_rule", {}, ("W_sum",), by_gradient=False)
CHAIN_RULE = Derivation(
    "chain_rule",
    {"delta_in": "dE_dout", "delta": "dE_dnet", "dW": "W_grad", "W_sum": "W_grad_sum"},
    ("dW", "W_sum"),
    by_gradient=True,
)


class Notation(NamedTuple):
    source: str  # whom a document credits
    derivation: Derivation
    symbols: Mapping[str, Symbol]  # by a quantity's name or kind; the others keep the declared one
    receiver_first: bool = False  # w_kj and not w_jk, for the weight from j to k
    bias: str = ""  # its letter, unless it is written as the weight from unit 0
    with_layer: tuple[str, ...] = ()  # kinds whose symbol always says its layer
    cites_kholis: bool = False  # steps give their equation's number in Kholis (2015)


_FAUSETT = {"x": "x", "t": "t", "z_in": "z_in", "z": "z", "y_in": "y_in", "y": "y"}
_FAUSETT |= {"V": "v", "W": "w", "delta_in": "δ_in"}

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
}
