"""Finds the keys of the sentences that the code can ask for, by reading it.

The first argument of `say` and its like is followed back through f-strings, loops, assignments,
constants, parameters and returns. A part that depends on the running program becomes `ANY`.
"""

import ast
import importlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path

import bpviz

ROOT = Path(bpviz.__file__).parent.parent
FILES = [ROOT / "app.py", *(ROOT / "pages").rglob("*.py"), *(ROOT / "bpviz").rglob("*.py")]
TAKE_A_KEY = ("say", "t", "Message", "InputError", "Problems")
ANY = "*"
COLLECTORS = ("items", "zip", "enumerate", "list", "sorted", "map")

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Columns(list):
    """What `zip` and `items` give: the values that each place of the tuple can have."""


class Code:
    """A value is a Python object, a collection's node, or ANY."""

    def __init__(self, files=FILES):
        self.parents, self.files, self.calls = {}, {}, defaultdict(list)
        self._following, self._only_caller = set(), {}
        for file in files:
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                self.files[node] = file
                self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
                if isinstance(node, ast.Call):
                    self.calls[called(node)].append(node)

    def keys(self, functions=TAKE_A_KEY):
        """Each key that these functions are given, with one place where that happens."""
        return {
            key: f"{self.files[call].name}:{call.lineno}"
            for name in functions
            for call in self.calls[name]
            if call.args and (self._is_imported(name, call) or self._is_imported("Voice", call))
            if getattr(self._scope(call), "name", "") not in functions  # `t` only hands its key on
            for key in self._by_caller(call.args[0])
            if isinstance(key, str) and key != ANY and not key.endswith(".")
        }

    def _by_caller(self, node):
        """One caller of its function at a time, so that two callers' arguments are not mixed."""
        function, found = self._scope(node), []
        for caller in self._callers(function) or [None]:
            self._only_caller = {function: [caller]} if caller else {}
            found += self.values(node)
        self._only_caller = {}
        return found

    def _callers(self, function):
        name, is_public = (
            getattr(function, "name", ""),
            isinstance(self.parents.get(function), ast.Module),
        )
        return [
            call
            for call in self.calls[name]
            if self.files[call] == self.files[function]
            or (is_public and self._is_imported(name, call))
        ]

    def values(self, node):
        if node in self._following:
            return []
        self._following.add(node)
        try:
            return list(self._values(node))
        finally:
            self._following.remove(node)

    def _values(self, node):
        match node:
            case ast.Constant(value):
                yield value
            case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                yield node
            case ast.FormattedValue(inner) | ast.NamedExpr(_, inner):
                yield from self.values(inner)
            case ast.JoinedStr(parts):
                yield from self._joined(parts)
            case ast.BinOp(left, ast.Add(), right):
                yield from self._joined([left, right])
            case ast.BinOp(ast.Constant(str(text)), ast.Mult(), _):  # "s" * is_plural
                yield from ("", text)
            case ast.IfExp(_, one, other) | ast.BoolOp(_, [one, other]):
                yield from self.values(one) + self.values(other)
            case ast.Name(name):
                yield from self._named(name, node)
            case ast.Attribute(owner, name):
                for value in self.values(owner):
                    yield ANY if isinstance(value, str | ast.AST) else getattr(value, name, ANY)
            case ast.Subscript(table, index) if not isinstance(index, ast.Slice):
                yield from self._each(table, "values")
            case ast.Call(ast.Attribute(table, "get"), [_, *default]):
                yield from self._each(table, "values")
                yield from self.values(default[0]) if default else ()
            case ast.Call() if called(node) in COLLECTORS:
                yield node
            case ast.Call(ast.Name(name)) if function := self._function(name, node):
                for inner in ast.walk(function):
                    if isinstance(inner, ast.Return) and inner.value:
                        yield from self.values(inner.value)
            case _:
                yield ANY

    def _joined(self, parts):
        choices = (
            {str(v) if isinstance(v, str | int) else ANY for v in self.values(part)}
            for part in parts
        )
        return map("".join, product(*choices))

    def _each(self, node, side="keys"):
        """What a loop over `node` gives. Of a dict, that is its keys or its values."""
        for whole in self.values(node):
            match whole:
                case ast.Call(ast.Attribute(table, "items")):
                    yield Columns(list(self._each(table, side)) for side in ("keys", "values"))
                case ast.Call(ast.Name("zip"), sources):
                    yield Columns(list(self._each(source)) for source in sources)
                case ast.Call(ast.Name("enumerate"), [source, *_]):
                    yield Columns([[ANY], list(self._each(source))])
                case ast.Call(_, [source] | [ast.Name("str"), source]):
                    yield from self._each(source)
                case ast.Dict() | ast.Tuple() | ast.List() | ast.Set():
                    for part in getattr(whole, side if isinstance(whole, ast.Dict) else "elts"):
                        is_starred = isinstance(part, ast.Starred)
                        yield from self._each(part.value) if is_starred else self.values(part)
                case Mapping():
                    yield from getattr(whole, side)()
                case tuple() | list() | set() | range():
                    yield from whole
                case _:
                    yield ANY

    def _unpacked(self, name, target, values):
        """The values that `name` gets when each of `values` is assigned to `target`."""
        if isinstance(target, ast.Name):
            return list(values)
        place = next(n for n, part in enumerate(target.elts) if binds(part, name))
        found = []
        for whole in values:
            match whole:
                case Columns():
                    parts = whole[place]
                case tuple():
                    parts = [whole[place]]
                case ast.Tuple(items):
                    parts = self.values(items[place])
                case _:
                    parts = [ANY]
            found += self._unpacked(name, target.elts[place], parts)
        return found

    def _named(self, name, node):
        """The values of a variable, from the nearest loop or scope that sets it."""
        for scope in self._around(node):
            loops = scope.generators if isinstance(scope, COMPREHENSIONS) else [scope]
            for loop in loops:
                if isinstance(loop, ast.For | ast.comprehension) and binds(loop.target, name):
                    return self._unpacked(name, loop.target, self._each(loop.iter))
            if isinstance(scope, (*FUNCTIONS, ast.Module)) and (found := self._set_in(scope, name)):
                return found
        return [ANY]

    def _set_in(self, scope, name):
        found = self._arguments(name, scope) if isinstance(scope, FUNCTIONS) else []
        for node in ast.walk(scope):
            match node:
                case (
                    ast.Assign([target], value)
                    | ast.NamedExpr(target, value)
                    | ast.AnnAssign(target, _, ast.expr() as value)
                ) if binds(target, name) and self._scope(node) is scope:
                    found += self._unpacked(name, target, self.values(value))
                case ast.Assign([ast.Subscript(target, key)], value) if binds(target, name):
                    found.append(ast.Dict([key], [value]))
                case ast.AugAssign(target, operator, value) if binds(target, name):
                    found += self.values(value) if isinstance(operator, ast.BitOr) else [ANY]
                case ast.ImportFrom(module, names) if name in (alias.name for alias in names):
                    with suppress(AttributeError):
                        found.append(getattr(importlib.import_module(module), name))
        return found

    def _arguments(self, name, function):
        """What a parameter is given, wherever a function of that name is called."""
        names = [a.arg for a in function.args.posonlyargs + function.args.args if a.arg != "self"]
        if name not in names:
            return []
        defaults = dict(zip(reversed(names), reversed(function.args.defaults), strict=False))
        found = []
        for call in self._only_caller.get(function) or self._callers(function):
            given = defaults | dict(zip(names, call.args, strict=False))
            given |= {keyword.arg: keyword.value for keyword in call.keywords}
            found += self.values(given.get(name))
        return found or [ANY]

    def _function(self, name, node):
        *_, module = self._around(node)
        functions = (n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name)
        return next(functions, None)

    def _is_imported(self, name, node):
        *_, module = self._around(node)
        imports = (n for n in module.body if isinstance(n, ast.ImportFrom))
        return any(alias.name == name for statement in imports for alias in statement.names)

    def _around(self, node):
        while node := self.parents.get(node):
            yield node

    def _scope(self, node):
        return next(s for s in self._around(node) if isinstance(s, (*FUNCTIONS, ast.Module)))


def called(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def binds(target, name):
    if isinstance(target, ast.Tuple):
        return any(binds(part, name) for part in target.elts)
    return isinstance(target, ast.Name) and target.id == name
