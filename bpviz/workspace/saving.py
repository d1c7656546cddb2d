"""A workspace as text and bytes for a browser to keep, and back again.

The *index* is short JSON, written anew after every click. It names the *parts*: the tables,
files, weights and studies' trials, which never change and so travel once. What comes back is
checked against the workspace's types, and nothing in it is run.
"""

import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import cattrs
import numpy as np

from bpviz.algebra.tree import Quantity
from bpviz.arrays import Floats
from bpviz.data.builtin import built_in
from bpviz.data.compact import Compact, Rows, Stored
from bpviz.data.dataset import MAX_INPUTS, Dataset
from bpviz.errors import InputError
from bpviz.explain.steps import parse_quantity, step_name
from bpviz.fields import Choices
from bpviz.locales import Message
from bpviz.workspace.bench import Outcome, Outcomes
from bpviz.workspace.entries import Weights
from bpviz.workspace.identity import new_id
from bpviz.workspace.workspace import MOST_BYTES, Workspace

MOST_SAVED_BYTES = MOST_BYTES + 100_000_000  # pastes, weights and trials come on top
_KINDS: dict[str, Any] = {"table": Dataset, "file": bytes, "weights": Weights, "trials": Outcomes}
_NUMBERS = {"uint8": "u1", "int16": "<i2", "float32": "<f4"}  # a compact table may have these


class Part(NamedTuple):
    kind: str
    value: Any


class _Apart:
    """Marks a part in the index. JSON would spell a tuple out."""

    def __init__(self, kind: str, value: object) -> None:
        self.part = Part(kind, value)


class Saver:
    """Remembers each part's name, so that a browser fetches only those that are new."""

    def __init__(self) -> None:
        self.parts: dict[str, Part] = {}  # those of the last index, by name

    def index(self, workspace: Workspace) -> str:
        names = {id(part.value): name for name, part in self.parts.items()}
        parts: dict[str, Part] = {}

        def named(apart: _Apart) -> dict[str, str]:
            name = names.setdefault(id(apart.part.value), f"{apart.part.kind}-{new_id()}")
            parts[name] = apart.part
            return {_PART: name}

        index = json.dumps(_INDEX.unstructure(workspace), default=named, separators=(",", ":"))
        self.parts = parts
        return index

    def restore(
        self, index: str, packed: Mapping[str, bytes], at_hand: Mapping[str, Part] | None = None
    ) -> Workspace:
        """Raises InputError unless this is a whole workspace."""
        parts = dict(at_hand or {})
        try:
            needed = packed.keys() - parts.keys()
            archives = {name: zipfile.ZipFile(io.BytesIO(packed[name])) for name in needed}
            members = (member for archive in archives.values() for member in archive.filelist)
            if sum(member.file_size for member in members) > MOST_SAVED_BYTES:
                raise ValueError("too large")
            parts |= {name: _unpack(name.partition("-")[0], archives[name]) for name in archives}
            plain = json.loads(index, object_hook=lambda d: parts[d[_PART]] if _PART in d else d)
            workspace = _INDEX.structure(plain, Workspace)
            workspace.select(workspace.entry.id)
            _ = workspace.plan
        except Exception as error:  # another version's, or damaged in any way at all
            raise InputError("workspace.unreadable") from error
        self.parts = parts
        return workspace


def pack(part: Part) -> bytes:
    """A zip file: the part as JSON, and beside it each array's or file's bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def member(value: Stored | bytes) -> dict[str, object]:
            name = str(len(archive.filelist))
            if isinstance(value, bytes):
                archive.writestr(name, value)
                return {_PART: name}
            kind = _NUMBERS.get(value.dtype.name, "<f8")
            archive.writestr(name, np.ascontiguousarray(value, kind).reshape(-1).view("u1").data)
            return {_PART: name, "shape": value.shape, "type": value.dtype.name}

        plain = _WHOLE.unstructure(part.value, _KINDS[part.kind])
        archive.writestr("part.json", json.dumps(plain, default=member))
    return content.getvalue()


def _unpack(kind: str, archive: zipfile.ZipFile) -> Part:
    def member(found: dict[str, Any]) -> object:
        if _PART not in found:
            return found
        content = archive.read(found[_PART])
        if "shape" not in found:
            return content
        kind = _NUMBERS.get(found.get("type", ""), "<f8")
        return np.frombuffer(content, kind).reshape(found["shape"])

    plain = json.loads(archive.read("part.json"), object_hook=member)
    return Part(kind, _WHOLE.structure(plain, _KINDS[kind]))


def _write_message(message: Message) -> list[object]:
    def plain(value: object) -> object:
        if isinstance(value, Message):
            return _write_message(value)
        return value if isinstance(value, int | float) else str(value)

    return [message.key, {name: plain(value) for name, value in message.values.items()}]


def _read_message(plain: list[Any]) -> Message:
    key, values = plain
    if not re.fullmatch(r"\w+(\.\w+)+", key):  # its start names a file
        raise ValueError(key)
    read = {name: _read_message(v) if isinstance(v, list) else v for name, v in values.items()}
    message = Message(key, **read)
    message.text()  # this version may have no such sentence
    return message


def _write_rows(rows: Rows) -> object:
    return [rows.stored, rows.categories] if isinstance(rows, Compact) else rows


def _read_rows(plain: Any) -> Rows:
    if not isinstance(plain, list):
        return _floats(plain)
    stored, categories = _only(np.ndarray)(plain[0]), tuple(map(int, plain[1]))
    if sum(map(abs, categories)) > MAX_INPUTS or stored.shape[1:] not in ((), (len(categories),)):
        raise ValueError(categories)
    return Compact(stored, categories)


def _floats(plain: object) -> Floats:
    return np.asarray(_only(np.ndarray)(plain), np.float64)


def _only(kind: type[Any]) -> Callable[[object], Any]:
    def checked(value: object) -> object:
        if not isinstance(value, kind):
            raise TypeError(kind)
        return value

    return checked


def _teach(
    converter: cattrs.Converter, kind: Any, write: Callable[[Any], Any], read: Callable[[Any], Any]
) -> None:
    if kind is bytes:  # cattrs has a hook for this class, which would come first
        converter.register_unstructure_hook(kind, write)
        converter.register_structure_hook(kind, lambda value, _: read(value))
    converter.register_unstructure_hook_func(lambda found: found == kind, write)
    converter.register_structure_hook_func(lambda found: found == kind, lambda v, _: read(v))


def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    _teach(converter, Floats, lambda array: array, _floats)
    _teach(converter, Rows, _write_rows, _read_rows)
    _teach(converter, object, lambda value: value, lambda value: value)
    _teach(converter, date, date.isoformat, date.fromisoformat)
    _teach(converter, Message, _write_message, _read_message)
    _teach(converter, Quantity, step_name, lambda name: _only(Quantity)(parse_quantity(name)))
    converter.register_unstructure_hook(Choices, lambda choices: dict(choices.chosen))
    converter.register_structure_hook(Choices, lambda chosen, kind: kind(**chosen))
    # A trial that an earlier release kept lacks the last fields.
    whole = converter.get_structure_hook(Outcome)
    converter.register_structure_hook(Outcome, lambda kept, kind: whole(Outcome(*kept), kind))
    return converter


def _index_converter() -> cattrs.Converter:
    converter = _converter()

    def write(kind: str, value: Any) -> object:
        built_in_name = value.name if kind == "table" and not value.test_rows else None
        return built_in_name or (_Apart(kind, value) if len(value) else [])

    def read(kind: str, plain: Any) -> object:
        if kind == "table" and isinstance(plain, str):
            return built_in(plain)
        if plain == []:
            return {"file": b"", "trials": ()}[kind]
        if not isinstance(plain, Part) or plain.kind != kind:
            raise TypeError(kind)
        return plain.value

    for kind, annotation in _KINDS.items():
        hooks = partial(write, kind), partial(read, kind)
        _teach(converter, annotation, *hooks)
    return converter


_PART = "\0part"  # no column or field has this name
_WHOLE, _INDEX = _converter(), _index_converter()
