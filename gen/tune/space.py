"""The candidates near a set of choices."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, get_args, get_type_hints

from ..cpus.read import needed_units
from ..descriptions.backends import RADIX_PRIME, Backend, Choices
from ..limbs.choose import fits
from ..limbs.whole import WholeProducts

_STEPS = {"lookahead": (8, 16, 24, 32, 48, 64, 96, 128, 192, 256), "slack": (0, 1, 2, 3, 4, 6, 8, 10, 12, 16)}
_RADICES = tuple(map(Fraction, ("51/2", "26", "85/3", "29", "43", "51")))


def _nearest_first(values: list[Any], own: Any) -> list[Any]:
    others = [value for value in values if value != own]
    return others if isinstance(own, str) else sorted(others, key=lambda value: abs(value - own))


def alternatives(backend: Backend, choices: Choices) -> dict[str, list[Any]]:
    """The other values of each choice that is searched, the nearest first. A choice's type gives them where it can."""
    values: dict[str, list[Any]] = {}
    for name, kind in get_type_hints(Choices).items():
        values[name] = [False, True] if kind is bool else list(get_args(kind) or _STEPS.get(name, ()))
    values["radix"] = [bits for bits in _RADICES if fits(RADIX_PRIME, bits, backend.multiplier, False)]
    values["order_as"] = [""]
    del values["method"]
    if "multiply64" not in needed_units(backend):
        del values["fold_by_multiply"]
    if backend.multiplier is not WholeProducts:
        del values["fold_halves"]
    if not backend.can_use_karatsuba:
        del values["karatsuba"]
    del values["shifted_folds"], values["split_columns"]  # whole packs, which are what is timed, do not use them
    others = {name: _nearest_first(each, getattr(choices, name)) for name, each in values.items()}
    return {name: each for name, each in others.items() if each}


def neighbours(backend: Backend, choices: Choices) -> Iterator[Choices]:
    """One choice changed, by the smallest steps first. Then some with two changed."""
    options = alternatives(backend, choices)
    for distance in range(max(map(len, options.values()))):
        for name, values in options.items():
            if distance < len(values):
                yield replace(choices, **{name: values[distance]})
    source = random.Random(0)
    for _ in range(100):
        yield replace(choices, **{name: source.choice(options[name][:4]) for name in source.sample(list(options), 2)})
