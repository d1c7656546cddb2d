"""What the explanation asks of an update rule, and what it gives the rule to answer with."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bpviz.explain.tree import Expr, Quantity


class Edge(NamedTuple):
    """One of the rule's lines, for one weight."""

    line: str  # its kind
    of: Callable[[str], Quantity]  # this weight's quantity of any kind
    state: tuple[str, ...]  # the part of the rule's state that the run uses
    by_gradient: bool  # whether the derivation goes by ∂E/∂w, or by δ
    moves: bool  # False for a fixed bias, and until a batch ends
    decays: bool  # whether λw counts
    gradient: Expr  # ∂E/∂w, averaged over the batch
    times_descent: Callable[[Expr], Expr]  # a factor × δ × signal, averaged likewise


class Rule(NamedTuple):
    settings: tuple[str, ...]  # those that stand in its equations
    state: tuple[str, ...]  # the kinds that it carries from one update to the next
    state_in_use: Callable[[Any], tuple[str, ...]]  # under these `Settings`
    lines: Mapping[str, str]  # the kinds that it works out, in order, each with its phase
    formula: Callable[[Edge], Expr]
    sentence: Callable[[Edge], str]  # its key in `steps.toml`
    hint: Callable[[Edge], str]  # its key among the hints of `practice.toml`
    kholis_number: Callable[[Edge, str], str]  # given the number of Kholis's line of that kind
