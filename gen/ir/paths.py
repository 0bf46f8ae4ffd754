"""What a place in memory is called: the way from a variable down through its members and items."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from .memory import WORD, Array, Element, Ref, Struct, Type, Variable


class Index(NamedTuple):
    number: int
    stride: int

    @property
    def offset(self) -> int:
        return self.number * self.stride


class Member(NamedTuple):
    name: str
    offset: int


@dataclass(frozen=True)
class Path:
    """`rest` counts the bytes past the last step. An element's limbs are its items."""

    variable: Variable
    steps: tuple[Index | Member, ...]
    rest: int

    def __str__(self) -> str:
        steps = "".join(f"[{step.number}]" if isinstance(step, Index) else f".{step.name}" for step in self.steps)
        return self.variable.name + steps + (f"+{self.rest}" if self.rest else "")

    def symbol(self) -> tuple[str, int, str]:
        """A name, the offset that it stands for, and the terms to add.

        The name reaches as far as the last member. The indices after that are written out, so that names stay few.
        """
        cut = max((at + 1 for at, step in enumerate(self.steps) if isinstance(step, Member)), default=0)
        named = self.steps[:cut]
        parts = (step.name if isinstance(step, Member) else str(step.number) for step in named)
        name = "_".join([self.variable.name, *parts])
        terms = "".join(f"{step.number:+}*{step.stride}" for step in self.steps[cut:] if isinstance(step, Index))
        if self.rest:
            terms += f"+{self.rest}"
        return name, self.variable.offset + sum(step.offset for step in named), terms

    @property
    def offset(self) -> int:
        return self.variable.offset + sum(step.offset for step in self.steps) + self.rest


def identifier(name: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9]+", name))


def path_to(variable: Variable, offset: int, size: int) -> Path:
    """To the outermost part that starts at `offset` and is no larger than `size`, or else the innermost around it."""
    type_: Type = variable.type
    rest = offset - variable.offset
    steps: list[Index | Member] = []
    if not 0 <= rest < type_.size:  # a pointer reaches the neighbours of what it points to
        number, rest = divmod(rest, type_.size)
        steps.append(Index(number, type_.size))
    while rest or type_.size > size:
        if isinstance(type_, Struct):
            start = 0
            for name, member in type_.members:
                if rest < start + member.size:
                    steps.append(Member(name, start))
                    type_, rest = member, rest - start
                    break
                start += member.size
        elif isinstance(type_, Array):
            type_ = type_.item
            number, rest = divmod(rest, type_.size)
            steps.append(Index(number, type_.size))
        elif isinstance(type_, Element):
            number, rest = divmod(rest, WORD * type_.lanes)
            steps.append(Index(number, WORD * type_.lanes))
            break
        else:
            break
    return Path(variable, tuple(steps), rest)


def path_of(ref: Ref) -> Path:
    return path_to(ref.variable or Variable(ref.base, 0, ref.type), ref.offset, ref.type.size)


def name_of(argument: Ref | int) -> str:
    return str(path_of(argument) if isinstance(argument, Ref) else argument)
