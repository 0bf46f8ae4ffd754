"""Single field operations, and exponent chains."""

from functools import cache

from ..errors import FormulaError
from .graph import Formula, Mask, Operand, Term, formula, steps_of


@formula("field-mul")
def field_mul(a: Term, b: Term) -> Term:
    """a·b."""
    return a * b


@formula("field-sqr")
def field_sqr(a: Term) -> Term:
    """a²."""
    return a.square()


def field_squarings(times: int, ways: int) -> Formula:
    """Several elements, each squared several times. They take turns, and every squaring is a step of its own."""
    inputs, outputs = ([f"{letter}{way}" for way in range(ways)] for letter in "ar")
    terms = [*map(Term, inputs)]
    for _ in range(times):
        terms = [term.square() for term in terms]
    sources, results = (tuple(Operand("element", (name,)) for name in names) for names in (inputs, outputs))
    doc = f"Each element to the power {2**times}."
    return Formula(
        f"field_squarings_{times}_{ways}", "field-squarings", doc, sources, results, steps_of(outputs, terms)
    )


def field_halvings(times: int, prime: int) -> Formula:
    def halve(a: Term) -> Term:
        return a * pow(2, -times, prime)

    halve.__doc__ = f"a/2^{times}."
    return formula("field-halvings", name=f"field_halvings_{times}")(halve)


@formula("field-add")
def field_add(a: Term, b: Term) -> Term:
    """a + b."""
    return a + b


@formula("field-sub")
def field_sub(a: Term, b: Term) -> Term:
    """a - b."""
    return a - b


@formula("field-butterfly")
def field_butterfly(a: Term, b: Term, u: Term, v: Term) -> dict[str, Term]:
    """a·b + u·v and a·b - u·v."""
    right, left = u * v, a * b
    return {"plus": left + right, "minus": left - right}


@formula("field-mixed-butterfly")
def field_mixed_butterfly(a: Term, u: Term, v: Term) -> dict[str, Term]:
    """2a + u·v and 2a - u·v."""
    right, left = u * v, a + a
    return {"plus": left + right, "minus": left - right}


@formula("field-copy")
def field_copy(a: Term) -> Term:
    """a."""
    return a


@formula("field-select")
def field_select(mask: Mask, a: Term, b: Term) -> Term:
    """a where the mask is set, and b elsewhere."""
    return mask.select(a, b)


@cache
def _lengths(target: int) -> tuple[int, ...]:
    """A short addition chain for `target` in which each member uses the one before: the factor method."""
    if target == 1:
        return (1,)
    chains = [(*_lengths(target - 1), target)]
    for factor in range(2, target):
        if target % factor == 0:
            chains.append((*_lengths(factor), *(factor * each for each in _lengths(target // factor)[1:])))
    return min(chains, key=len)


def _power(a: Term, exponent: int) -> Term:
    """Builds the leading run of ones from shorter runs, then appends the other bits with those same runs."""
    bits = f"{exponent:b}"
    leading = len(bits) - len(bits.lstrip("1"))
    for smaller in range(1, leading):  # keeps the recursion shallow
        _lengths(smaller)
    runs, result = {1: a}, a
    for length in _lengths(leading)[1:]:
        extra = length - max(runs)
        result = runs[length] = result.square(extra) * runs[extra]
    rest = bits[leading:]
    while "1" in rest:
        zeros = rest.index("1")
        length = max(each for each in runs if rest.startswith("1" * each, zeros))
        result = result.square(zeros + length) * runs[length]
        rest = rest[zeros + length :]
    return result.square(len(rest)) if rest else result


def exponent_of(chain: Formula) -> int:
    exponents = {"a": 1}
    for step in chain.steps:
        total = sum(exponents[name] for name in step.args)
        exponents[step.target] = total << step.times if step.op == "square" else total
    return exponents["r"]


def exponent_chain(name: str, kind: str, doc: str, exponent: int) -> Formula:
    def power(a: Term) -> Term:
        return _power(a, exponent)

    power.__doc__ = doc
    chain = formula(kind, name=name)(power)
    if exponent_of(chain) != exponent:
        raise FormulaError(f"the chain {name} computes the power {exponent_of(chain)}, not {exponent}")
    return chain


@cache
def inversion(prime: int) -> Formula:
    return exponent_chain("invert", "power-invert", "a^(p-2): the inverse of a, and 0 for 0.", prime - 2)
