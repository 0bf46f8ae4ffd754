"""Prints, as JSON, the Python names and the command flags of whichever edlanes it imports."""

import argparse
import contextlib
import dataclasses
import enum
import importlib
import inspect
import json

MODULES = ("edlanes", "edlanes.gen.library")
PLAIN = (str, int, type(None))
OPERATORS = ("add", "array_interface", "getitem", "iter", "len", "mul", "neg", "sub")


def parameters(function):
    """Of the defaults, only the plain ones: a default list of backends may grow."""
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "required": each.default is each.empty and not each.kind.name.startswith("VAR_"),
            "default": repr(each.default) if isinstance(each.default, PLAIN) else None,
        }
        for each in inspect.signature(function).parameters.values()
    ]


def describe(name, value):
    """Yields the name and those of its members, each with what callers may rely on."""
    if isinstance(value, enum.Enum):
        yield name, {}
    elif inspect.ismodule(value):
        for member in value.__all__:
            yield from describe(f"{name}.{member}", getattr(value, member))
    elif inspect.isclass(value) and issubclass(value, BaseException):
        yield name, {"values": [base.__name__ for base in value.__mro__]}
    elif inspect.isclass(value):
        yield name, {} if issubclass(value, enum.Enum) else {"parameters": parameters(value)}
        fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        for member in {*dir(value), *fields}:
            if not member.startswith("_") or member.strip("_") in OPERATORS:
                found = getattr(value, member, None)
                is_method = inspect.isfunction(found) and not member.startswith("_")
                yield f"{name}.{member}", {"parameters": parameters(found)} if is_method else {}
    elif inspect.isfunction(value):
        yield name, {"parameters": parameters(value)}
    else:
        yield name, {"values": list(value)} if isinstance(value, tuple) else {}


def python_names():
    for name in MODULES:
        yield from describe(name, importlib.import_module(name))


def parser_of(*words):
    """The parser that answers --help."""
    parsers = []
    argparse.ArgumentParser.print_help = lambda parser, file=None: parsers.append(parser)
    with contextlib.suppress(SystemExit):
        importlib.import_module("edlanes.cli").main([*words, "--help"])
    return parsers[0]


def flags(*words):
    parser = parser_of(*words)
    positions = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        for name in action.option_strings or [f"argument {positions.index(action) + 1}"]:
            about = {
                "required": action.required,
                "takes": action.nargs,
                "choices": action.choices and [*action.choices],
            }
            yield " ".join(["edlanes", *words, name]), about
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices:
                yield from flags(command)


if __name__ == "__main__":
    where = importlib.import_module("edlanes").__file__
    print(json.dumps({"where": where, "python": dict(python_names()), "flags": dict(flags())}))
