"""A program's arrays from an .npz or JSON file, or pasted as Python printed them."""

import io
import json
import math
import re
import zipfile
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

import numpy as np

from bpviz.data.reading.text_files import decode
from bpviz.errors import InputError, quoted, some
from bpviz.locales.numbers import MINUS, parse_number
from bpviz.practice.programs.checking import check_gradients
from bpviz.practice.programs.given import MOST_NUMBERS, role_of
from bpviz.practice.programs.report import GradientCheck

MOST_BYTES, MOST_JSON_BYTES, MOST_ARRAYS = 8 * MOST_NUMBERS + 10**6, 50_000_000, 200
MOST_PASTED = 200_000  # characters
SETTINGS = ("hidden", "output", "loss", "alpha")
ROLES = ("weights", "gradients", "new_weights")

_LABEL = re.compile(r"""(?<![\w.])["']?([A-Za-z]\w{0,30})["']?(?:[ \t]*+[=:]|(?=[\s(]*+\[))""")
_WRAPPING = re.compile(
    r"\b(?:dtype|grad_fn|requires_grad|device)=[\w.<>':]++|\bshape=\([\d, ]*+\)"
    r"|Parameter containing:|(?:\b(?:np|numpy|torch)\.)?\b(?:array|tensor|matrix|float\d\d)(?=\()"
)
_TOKEN = re.compile(r"[\[\]\n;]|[^\s\[\];,(){}]++")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


def check_named(arrays: Mapping[str, Any], **settings: Any) -> GradientCheck:
    """Arrays under their usual names: X, Y, W1, b1, dW1, db1, W1_new, … `settings` win."""
    found = {name: _single(arrays[name]) for name in SETTINGS if name in arrays}
    if not isinstance(found.get("loss", ""), str):  # the loss's value, and not its name
        del found["loss"]
    found |= {name: value for name, value in settings.items() if value is not None}
    for role in ROLES:
        own = {name: array for name, array in arrays.items() if role_of(name) == role}
        found[role] = arrays.get(role, own or None)
    if found["gradients"] is not None:
        found["new_weights"] = None
    for name in "XY":
        found[name] = arrays.get(name, arrays.get(name.lower()))
    if missing := [name for name in ("X", "Y", "weights") if found[name] is None]:
        names = some([quoted(name) for name in arrays], 12) or "–"
        raise InputError("code.bad.missing", name=missing[0].replace("weights", "W1"), found=names)
    return check_gradients(**found)


def read_arrays(content: bytes) -> dict[str, Any]:
    """The content decides the format. Nothing is unpickled."""
    is_npz = content.startswith(b"PK")
    most = MOST_BYTES if is_npz else MOST_JSON_BYTES
    if len(content) > most:
        raise InputError("errors.file_too_large", megabytes=most // 10**6)
    try:
        found = _read_npz(content) if is_npz else json.loads(decode(content))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError("code.bad.json", line=error.lineno, column=error.colno) from None
    except Exception:  # damage comes as many kinds of error
        raise InputError("code.bad.file") from None
    if not isinstance(found, dict):
        raise InputError("code.bad.file")
    groups = [v for name, v in found.items() if isinstance(v, dict) and name not in ROLES]
    return dict(ChainMap(found, *groups))  # such as "parameters": {"W1": …}


def _read_npz(content: bytes) -> dict[str, Any]:
    """Each array's header is read first, since it may claim any size."""
    arrays, numbers = {}, 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if len(archive.namelist()) > MOST_ARRAYS:
            raise InputError("code.bad.too_many_arrays", most=MOST_ARRAYS)
        for entry in archive.namelist():
            name = entry.removesuffix(".npy")
            with archive.open(entry) as file:
                np.lib.format.read_magic(file)
                shape, _, dtype = np.lib.format.read_array_header_1_0(file)
                if dtype.hasobject:
                    raise InputError("code.bad.pickled", name=quoted(name))
                numbers += math.prod(shape) * math.ceil(dtype.itemsize / 8)
                if numbers > MOST_NUMBERS:
                    raise InputError("code.bad.too_many_numbers", most=MOST_NUMBERS)
                file.seek(0)
                arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
    return arrays


def _single(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def read_pasted(text: str) -> dict[str, Any]:
    """Each array follows its name, as in `print("W1", W1)`, an assignment or a dictionary."""
    if len(text) > MOST_PASTED:
        raise InputError("code.bad.too_long", most=MOST_PASTED)
    if "..." in text or "…" in text:
        raise InputError("code.bad.cut_short")
    text = re.sub(r"(?m)[#%].*$", "", _WRAPPING.sub("", text))
    before, *parts = _LABEL.split(text)
    if "[" in before or not parts:
        raise InputError("code.bad.no_names")
    arrays = {}
    for name, written in zip(parts[::2], parts[1::2], strict=True):
        if name in arrays:
            raise InputError("code.bad.twice", name=name)
        if name in ("X", "x", "Y", "y", "alpha") or role_of(name):
            arrays[name] = _pasted_array(name, written)
    return arrays


def _pasted_array(name: str, text: str) -> Any:
    """Nested brackets as Python prints them, or rows of numbers as MATLAB and spreadsheets do."""
    is_nested = bool(re.search(r"\[\s*+\[", text)) or ("[" in text and ";" not in text)
    if "." not in text and "[" not in text:
        text = _DECIMAL_COMMA.sub(".", text)
    open_lists: list[list[Any]] = [[]] if is_nested else [[[]]]
    for token in _TOKEN.findall(text.replace(MINUS, "-")):
        if token in "[]\n;" and not is_nested:
            open_lists[0].append([])
        elif token == "[" and len(open_lists) <= 3:
            open_lists.append([])
            open_lists[-2].append(open_lists[-1])
        elif token == "]" and len(open_lists) > 1:
            open_lists.pop()
        elif token not in "\n;":
            (open_lists[-1] if is_nested else open_lists[0][-1]).append(_number(name, token))
    if len(open_lists) > 1:
        raise InputError("code.bad.bracket", name=name)
    found = [row for row in open_lists[0] if row != []]
    if name == "alpha":
        return np.ravel(found[0])[0] if found else None
    return found[0] if len(found) == 1 else found


def _number(name: str, token: str) -> float:
    words = {"true": 1.0, "false": 0.0, "nan": math.nan, "inf": math.inf, "-inf": -math.inf}
    number = words.get(token.lower(), parse_number(token))
    if number is None:
        raise InputError("code.bad.token", name=name, text=quoted(token))
    return number
