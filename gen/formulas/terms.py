"""The values inside a formula. Each of Python's operators either records an operation or says why it cannot."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any, Literal, NoReturn, TypeVar, overload

from ..errors import GeneratorError

PlainOp = Literal["add", "sub", "neg", "mul", "square", "select", "copy", "permute", "blend"]
StepOp = Literal[
    PlainOp, "power", "inverse", "sqrt_ratio", "is_zero", "is_odd", "not", "and", "or", "xor",
    "number", "sign", "is_reduced", "bit", "big_endian", "to_bytes", "to_big_endian",
    "state", "repeat", "update", "end", "after", "call", "result",
]  # fmt: skip
Point = TypeVar("Point", bound=tuple[Any, ...])
_MOST_DIGITS = 200  # that the audit reads
_HIGHEST_UNROLLED = 64  # a higher power is a step of its own


class UsageError(GeneratorError, TypeError):
    """A formula does something that cannot be traced."""


def _refusal(message: str) -> Callable[..., Any]:
    def refuse(*_: object) -> NoReturn:
        raise UsageError(message)

    return refuse


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def element(value: object) -> Term:
    """A term as it is, or a whole number as a constant."""
    if isinstance(value, Mask):
        raise UsageError("a Mask is not a field element; write mask.select(1, 0) for its value")
    if isinstance(value, Bytes):
        raise UsageError("Bytes are not a field element; write data.number() for their value")
    if isinstance(value, Term):
        return value
    if not isinstance(value, Integral) or not is_whole(value):
        raise UsageError(f"a {type(value).__name__} is not a field element; give a Term or a whole number")
    number = int(value)
    if abs(number) >= 10**_MOST_DIGITS:
        raise UsageError(f"a number is past the limit of {_MOST_DIGITS} digits; reduce it modulo the prime")
    return Term(str(number)) if number >= 0 else -Term(str(-number))


def leaves(values: object) -> Iterator[Any]:
    """The values inside points, tuples and lists, in order."""
    if isinstance(values, tuple | list):
        yield from (leaf for each in values for leaf in leaves(each))
    else:
        yield values


def shaped_like(model: object, values: Iterator[Any]) -> Any:
    """The next values, in the same points and tuples as those of the model."""
    if not isinstance(model, tuple | list):
        return next(values)
    return getattr(model, "_make", tuple)([shaped_like(each, values) for each in model])


def _record(op: StepOp, *args: object) -> Term:
    return Term(op=op, args=tuple(map(element, args)))


@dataclass(frozen=True, eq=False)
class Term:
    """A field element. With no `op`, it is an input or a constant, and has a name."""

    name: str = ""
    op: StepOp | None = None
    args: tuple[Term, ...] = field(default=(), repr=False)
    times: int = 1
    lanes: tuple[int, ...] = ()  # of a permutation or a blend
    serial: int = field(default_factory=itertools.count().__next__)
    _: KW_ONLY
    position: tuple[int, ...] = ()  # of a bit: the first, the stride between rounds, and how many there are
    callee: Any = field(default=None, repr=False)  # a Formula

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise UsageError('a Term takes its name or its digits as text, such as Term("5")')

    def __add__(self, other: Term | int) -> Term:
        return _record("add", self, other)

    def __radd__(self, other: int) -> Term:
        return _record("add", other, self)

    def __sub__(self, other: Term | int) -> Term:
        return _record("sub", self, other)

    def __rsub__(self, other: int) -> Term:
        return _record("sub", other, self)

    def __mul__(self, other: Term | int) -> Term:
        return _record("mul", self, other)

    def __rmul__(self, other: int) -> Term:
        return _record("mul", self, other)

    def __neg__(self) -> Term:
        return _record("neg", self)

    def __pos__(self) -> Term:
        return element(self)

    def __pow__(self, exponent: int, modulus: None = None) -> Term:
        base = element(self)
        if modulus is not None or not is_whole(exponent) or not 0 <= exponent < 10**_MOST_DIGITS:
            raise UsageError(
                f"a power takes a whole exponent from 0 to 10^{_MOST_DIGITS}, and no modulus; 1/x is x.inverse()"
            )
        if exponent > _HIGHEST_UNROLLED:
            return Term(op="power", args=(base,), times=int(exponent))
        if exponent < 2:
            return base if exponent else ONE
        square = (base ** (exponent // 2)).square()
        return square * base if exponent % 2 else square

    def square(self, times: int = 1) -> Term:
        if not is_whole(times) or times < 1:
            raise UsageError("square() takes the number of squarings, which is 1 or more")
        return Term(op="square", args=(element(self),), times=times)

    def inverse(self) -> Term:
        """1/x, and 0 for 0."""
        return _record("inverse", self)

    def is_zero(self) -> Mask:
        return Mask(op="is_zero", args=(element(self),))

    def equals(self, other: Term | int) -> Mask:
        return (self - other).is_zero()

    def is_odd(self) -> Mask:
        """Of its least residue. This is the sign of RFC 8032, and sgn0 of RFC 9380."""
        return Mask(op="is_odd", args=(element(self),))

    def to_bytes(self, sign: Mask | None = None, *, big_endian: bool = False) -> Bytes:
        """Its least residue. Little-endian bytes can have the mask in the next bit above the prime's."""
        if big_endian and sign is not None:
            raise UsageError("big-endian bytes take no sign; return the mask beside them")
        signs = () if sign is None else (_require_mask(sign),)
        return Bytes(op="to_big_endian" if big_endian else "to_bytes", args=(element(self), *signs))

    def permute(self, *lanes: int) -> Term:
        """For quad formulas: lane i takes the element of lanes[i]."""
        return Term(op="permute", args=(element(self),), lanes=lanes)

    def blend(self, other: Term, *lanes: int) -> Term:
        """For quad formulas: `other` in the given lanes, and self in the rest."""
        return Term(op="blend", args=(element(self), element(other)), lanes=lanes)

    @overload
    def select(self, chosen: Point, otherwise: Point, /) -> Point: ...
    @overload
    def select(self, chosen: Term | int, otherwise: Term | int, /) -> Term: ...
    def select(self, _chosen: Any, _otherwise: Any, /) -> Any:
        raise UsageError("only a Mask can select; annotate the parameter as Mask")

    __hash__ = object.__hash__  # no two terms share a hash, so a set or a dict never compares them
    __bool__ = _refusal(
        "a formula cannot branch, since each lane has its own value; "
        "write mask.select(a, b) for `if`, and &, | and ~ for `and`, `or` and `not`"
    )
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refusal(
        "a formula cannot compare values, since each lane has its own; x.equals(y) gives a Mask"
    )
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = _refusal(
        "a formula cannot divide; multiply by an inverse, as in x * y.inverse()"
    )
    __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _refusal(
        "a formula takes no remainders; all of its arithmetic is modulo the prime already"
    )
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _refusal("a formula cannot shift; multiply by a number")
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _refusal(
        "&, |, ^ and ~ take masks alone; for a power, write x ** 2"
    )
    __rpow__ = _refusal("an exponent cannot be a Term or a Mask; give a whole number")
    __abs__ = __int__ = __float__ = __index__ = __round__ = __trunc__ = _refusal(
        "a Term or a Mask is no Python number, since each lane has its own value; use +, -, *, ** and mask.select(a, b)"
    )


@dataclass(frozen=True, eq=False)
class Mask(Term):
    """A truth value for each lane. One that logic makes from parameters selects through them, so a block can do it."""

    through: Callable[[Term, Term], Term] | None = field(default=None, repr=False)

    @overload
    def select(self, chosen: Point, otherwise: Point) -> Point: ...
    @overload
    def select(self, chosen: Term | int, otherwise: Term | int) -> Term: ...
    def select(self, chosen: Any, otherwise: Any) -> Any:
        """One of two elements, or of two points."""
        if isinstance(chosen, tuple):
            if not isinstance(otherwise, tuple) or len(chosen) != len(otherwise):
                raise UsageError("select() takes two elements, or two points with as many coordinates")
            return getattr(chosen, "_make", tuple)(map(self.select, chosen, otherwise))
        pair = element(chosen), element(otherwise)
        return self.through(*pair) if self.through else Term(op="select", args=(self, *pair))

    def __invert__(self) -> Mask:
        return _logic("not", lambda yes, no: self.select(no, yes), self)

    def __and__(self, other: Mask) -> Mask:
        return _logic("and", lambda yes, no: self.select(other.select(yes, no), no), self, other)

    def __or__(self, other: Mask) -> Mask:
        return _logic("or", lambda yes, no: self.select(yes, other.select(yes, no)), self, other)

    def __xor__(self, other: Mask) -> Mask:
        return _logic("xor", lambda yes, no: self.select(other.select(no, yes), other.select(yes, no)), self, other)


@dataclass(frozen=True, eq=False)
class Bytes(Term):
    """A little-endian byte string for each lane, of the size that the kernel from_bytes reads."""

    def big_endian(self) -> Bytes:
        """The big-endian number in the first of the bytes: as many as the prime has."""
        if self.op == "big_endian":
            raise UsageError("these Bytes are big-endian already")
        return Bytes(op="big_endian", args=self._given())

    def bit(self, index: int) -> Mask:
        """Bit 0 is the least significant."""
        if not is_whole(index) or index < 0:
            raise UsageError("bit() takes a whole number from 0 up; in a loop, use bits() or windows()")
        return self.bit_by_round(index, 0, index + 1)

    def bit_by_round(self, first: int, stride: int, count: int) -> Mask:
        """Bit first + stride·round of the innermost loop. Those outside the low `count` are zero."""
        return Mask(op="bit", args=self._given(), position=(int(first), int(stride), int(count)))

    def number(self) -> Term:
        """Without the bits above the prime's."""
        return Term(op="number", args=self._given())

    def sign(self) -> Mask:
        """The next bit above the prime's."""
        return Mask(op="sign", args=self._given())

    def is_reduced(self) -> Mask:
        """Whether the number is below the prime."""
        return Mask(op="is_reduced", args=self._given())

    def _given(self) -> tuple[Term]:
        if self.op not in (None, "big_endian"):
            raise UsageError("the result of to_bytes() can only be returned; go on with the Term itself")
        return (self,)


def _logic(op: StepOp, through: Callable[[Term, Term], Term], *operands: Mask) -> Mask:
    masks = tuple(map(_require_mask, operands))
    return Mask(op=op, args=masks, through=through if all(each.through or not each.op for each in masks) else None)


def _require_mask(value: object) -> Mask:
    if not isinstance(value, Mask):
        raise UsageError(f"&, |, ^ and a sign take masks alone, and not a {type(value).__name__}")
    return value


def sqrt_ratio(u: Term | int, v: Term | int) -> tuple[Mask, Term]:
    """Whether u/v has a square root, and its even one. Where it has none, that of z·u/v for the least non-square z.

    Where v is 0 the root is 0, and the mask says whether u is 0 too.
    """
    root = _record("sqrt_ratio", u, v)
    return (root.square() * v).equals(u), root


ZERO, ONE = Term("0"), Term("1")
