"""A program's arrays, out of the lists and dictionaries that it keeps them in."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from bpviz.arrays import Floats
from bpviz.data.dataset import MAX_MAGNITUDE
from bpviz.errors import InputError, quoted, some

MOST_LAYERS, MOST_NUMBERS = 10, 50_000_000  # all of MNIST's training images are 47,040,000
UNROLLED = ("grad", "grads", "gradient", "gradients")  # names for one vector of all gradients

_NAME = re.compile(
    r"(?P<before>d|grad_?|nabla_?|new_?)?(?P<letter>w|weights?|theta|b|bias)_?(?P<layer>\d{1,3})"
    r"(?P<after>_grad|_new)?",
    re.IGNORECASE,
)
_PYTORCH_NAME = re.compile(r"(?P<layer>.+)\.(?P<letter>weight|bias)")


class Pair(NamedTuple):
    """One layer, as the program holds it."""

    W: Floats
    b: Floats | None = None


def as_array(name: str, given: Any, finite: bool = True) -> Floats:
    """A program's results may be NaN, which is a finding. Its inputs may not."""
    try:
        array = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)
        if array.dtype.kind not in "biufO" or array.size == 0:
            raise TypeError
        if array.size > MOST_NUMBERS:
            raise InputError("code.bad.too_many_numbers", most=MOST_NUMBERS)
        if array.dtype.kind == "O" and any(item is None for item in array.flat):
            raise TypeError
        array = array.astype(np.float64, copy=False)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError("code.bad.not_numbers", name=name) from None
    if finite and not -MAX_MAGNITUDE <= array.min() <= array.max() <= MAX_MAGNITUDE:
        raise InputError("code.bad.not_finite", name=name)
    return array


def role_of(key: object) -> str | None:
    """Which argument of `check_gradients` an array belongs to, going by its name alone."""
    if str(key) in UNROLLED:
        return "gradients"
    if not (found := _NAME.fullmatch(str(key))):
        return None
    affix = f"{found['before'] or ''}{found['after'] or ''}".lower()
    return "new_weights" if "new" in affix else "gradients" if affix else "weights"


def as_layers(name: str, given: Any) -> list[Pair]:
    """`name` is the argument's. A bare matrix is a layer without `b`."""
    if isinstance(given, Mapping):
        items = _by_name(name, given)
    elif isinstance(given, np.ndarray) and given.dtype != object and given.ndim < 3:
        items = [given]
    elif isinstance(given, str | bytes) or not np.iterable(given):
        raise InputError("code.bad.not_layers", name=name)
    else:
        items = [item for item, _ in zip(given, range(MOST_NUMBERS // 25), strict=False)]
        if items and all(isinstance(item, int | float | np.number) for item in items):
            items = [items]
    if not 1 <= len(items) <= 2 * MOST_LAYERS:
        raise InputError("code.bad.layer_count", name=name, most=MOST_LAYERS)
    return [_pair(f"{name}[{n}]", item, name == "weights") for n, item in enumerate(items)]


def in_twos(layers: list[Pair]) -> list[Pair] | None:
    """[W1, b1, W2, b2], as PyTorch and Keras list them, if that is what this can be."""
    biases = [layer.W for layer in layers[1::2]]
    if len(layers) % 2 or any(layer.b is not None for layer in layers):
        return None
    if any(b.size != max(b.shape, default=1) for b in biases):
        return None
    return [Pair(layer.W, b) for layer, b in zip(layers[::2], biases, strict=True)]


def _pair(name: str, item: Any, finite: bool) -> Pair:
    if isinstance(item, list | tuple) and len(item) == 2:
        W = as_array(name, item[0], finite)
        b = None if item[1] is None else as_array(name, item[1], finite)
        if b is None or W.ndim > 1 or W.shape != b.shape:  # else they are a matrix's two rows
            return Pair(W, b)
    return Pair(as_array(name, item, finite))


def _by_name(name: str, given: Mapping[Any, Any]) -> list[Any]:
    """Other entries, such as dZ1 or the loss, are passed over."""
    own = [key for key in given if role_of(key) == name]
    keys = own or [key for key in given if role_of(key) == "weights"]  # as in grads["W1"]
    layers: dict[Any, dict[str, Any]] = {}
    for key in keys or given:
        if found := _NAME.fullmatch(str(key)) or _PYTORCH_NAME.fullmatch(str(key)):
            place = int(found["layer"]) if keys else found["layer"]
            letter = "b" if found["letter"].lower().startswith("b") else "W"
            array = as_array(quoted(key), given[key], name == "weights")
            layers.setdefault(place, {})[letter] = array
    if not layers and own:
        return [given[own[0]]]
    if not layers or any("W" not in layer for layer in layers.values()):
        raise InputError("code.bad.names", name=name, found=some([quoted(key) for key in given]))
    order = sorted(layers) if keys else list(layers)
    return [(layers[place]["W"], layers[place].get("b")) for place in order]
