"""The names in `Main` that a Python object may reach through `jl` when it runs in the engine."""

import dis
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, LazyImportType, MethodType, ModuleType
from typing import Any

from .journalling import names_in

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_PACKAGE = __name__.partition(".")[0]
# Longer collections are data, and not worth searching for functions.
_MOST_ITEMS = 1000


def references(root: Any) -> tuple[set[str], set[str]]:
    """Names that its code looks up, and its strings, any of which may be source for `seval`.

    Both are empty unless it has some way to reach Julia.
    """
    names: set[str] = set()
    strings: set[str] = set()
    reaches_julia = False
    waiting, seen = [root], {}
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, str):
            strings.add(value)
        elif type(value).__name__ == "JuliaValue":
            reaches_julia = True
            names.update(names_in(value._recipe))
        elif isinstance(value, FunctionType) and _is_users(value):
            steps = list(_instructions(value.__code__))
            words = {step.argval for step in steps if step.opcode in dis.hasname}
            reaches_julia |= not words.isdisjoint(("jl", "juliacall"))
            names.update(_attributes_of_names(steps))
            waiting += [step.argval for step in steps if step.opname == "LOAD_CONST"]
            waiting += _variables(value, words)
        else:
            waiting += _parts(value)
    takes_text = not names.isdisjoint(("seval", "eval")) or "getattr" in _words(seen.values())
    return (names, strings if takes_text else set()) if reaches_julia else (set(), set())


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _attributes_of_names(steps: list[dis.Instruction]) -> Iterator[str]:
    """Any object may be `jl`, but `dataset.X` is far likelier to be a field of an argument."""
    owner = ""
    for step in steps:
        if step.opname == "LOAD_ATTR" and owner != "argument":
            yield step.argval
        if step.opname != "EXTENDED_ARG":
            is_local = step.opname.startswith("LOAD_FAST") and "jl" not in str(step.argval)
            owner = "argument" if is_local and step.argval != "Main" else ""


def _words(values: Any) -> set[str]:
    functions = (value for value in values if isinstance(value, FunctionType) and _is_users(value))
    return {name for function in functions for name in function.__code__.co_names}


def _variables(function: FunctionType, words: set[str]) -> list[Any]:
    found = _named(function.__globals__, words)
    for cell in function.__closure__ or ():
        try:
            found.append(cell.cell_contents)
        except ValueError:  # It has no value yet.
            continue
    modules = [vars(value) for value in found if isinstance(value, ModuleType)]
    found += [value for module in modules for value in _named(module, words)]
    return [*found, function.__defaults__, function.__kwdefaults__]


def _named(namespace: dict[str, Any], words: set[str]) -> list[Any]:
    values = (namespace[word] for word in words if word in namespace)
    return [value.resolve() if isinstance(value, LazyImportType) else value for value in values]


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.values() if len(value) <= _MOST_ITEMS else ()
        return list(value)
    if isinstance(value, list | tuple | set | frozenset):
        return list(value) if len(value) <= _MOST_ITEMS else []
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod | property):
        return [value.fget if isinstance(value, property) else value.__func__]
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if _is_users(value) else []
    if _is_users(type(value)):
        return [type(value), getattr(value, "__dict__", None)]
    return (
        [vars(value).get("__wrapped__")] if callable(value) and hasattr(value, "__dict__") else []
    )


def _is_users(definition: FunctionType | type) -> bool:
    """A library's code is searched only if its module has `jl`."""
    name = definition.__module__ or ""
    module = getattr(sys.modules.get(name), "__dict__", {})
    if name.partition(".")[0] in (_PACKAGE, *sys.builtin_module_names):
        return False
    return "jl" in module or not (module.get("__file__") or "").startswith(_LIBRARIES)
