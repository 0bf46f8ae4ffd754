"""Fixed loops in a user's formula. The body is traced once, between two markers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .terms import Mask, Term, UsageError, element, is_whole, leaves, shaped_like


class Rounds(NamedTuple):
    """A loop's count, and what makes the value that each round is given."""

    rounds: int
    item: Callable[[], object]


def _value(each: object) -> Term:
    return each if isinstance(each, Mask) else element(each)


def _shape(values: object) -> str:
    return f"({', '.join(map(_shape, values))})" if isinstance(values, tuple | list) else type(_value(values)).__name__


def repeat(count: int | Rounds, step: Callable[..., Any], *state: Any) -> Any:
    """The state after some rounds of `step`, which takes it and returns the next: one value or point, or a tuple.

    `count` may be a scalar's bits or windows. The step then takes the round's bit or digit after the state.
    """
    rounds = count.rounds if isinstance(count, Rounds) else count
    if not is_whole(rounds) or rounds < 1 or not callable(step) or not state:
        raise UsageError("repeat() takes a whole count of 1 or more, a function, and the values that it starts from")
    variables = [type(each)(op="state", args=(each,)) for each in map(_value, leaves(state))]
    start = Term(op="repeat", times=int(rounds))
    result = step(*shaped_like(state, iter(variables)), *([count.item()] if isinstance(count, Rounds) else []))
    if _shape(state) not in (_shape(result), _shape([result])):
        raise UsageError(f"the function of repeat() must return what it takes: {_shape(state)[1:-1]}")
    # Variables are updated one after another. A result that is itself a variable, as in a swap, is copied beforehand.
    results = map(_value, leaves(result))
    saved = [type(each)(op="copy", args=(each,)) if each in set(variables) else each for each in results]
    end = Term(op="end", args=(start, *(Term(op="update", args=pair) for pair in zip(variables, saved, strict=True))))
    return shaped_like(result, (type(each)(op="after", args=(each, end)) for each in variables))


def check_scopes(terms: Sequence[Term], outputs: Sequence[Term]) -> None:
    """What a round makes is gone after it, but for the state. `terms` are in the order in which they were made."""
    updated = {term.args[0] for term in terms if term.op == "update"}
    spans = [(min(each.args[0].serial for each in term.args[1:]), term.serial) for term in terms if term.op == "end"]
    uses = [(arg, term.serial) for term in terms if term.op != "after" for arg in term.args]
    for used, when in (*uses, *((each, terms[-1].serial + 1) for each in outputs)):
        outlives = used.op and any(first <= used.serial <= last < when for first, last in spans)
        if outlives or (used.op == "state" and used not in updated):
            raise UsageError("a value from inside repeat() is used after it; make it part of the state")
