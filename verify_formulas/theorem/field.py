"""What the field routines must do, and the kernels for a user's own formulas."""

from collections.abc import Callable

from ..errors import require
from ..formulas.shipped import Formula, Slot
from ..proofs import logic
from ..proofs.contracts import Call, Contract
from ..proofs.logic import Boolean
from ..proofs.members import ELEMENT, NUMBER, Members
from ..proofs.memory import Limbs
from ..proofs.values import Value
from .lanes import require_equal


def _operation(says: str, law: Callable[..., Value], **inputs: Members) -> Contract:
    """The contract of a routine whose output is `law` of its inputs, even where the output is one of them."""

    def check(call: Call) -> None:
        operands = [call.before[name][0].value for name in inputs]
        require_equal(call.after["out"], [law(*operands)], "out")

    return Contract(says, {"out": ELEMENT}, inputs, check, in_place=True)


def _from_bytes(call: Call) -> None:
    require_equal(call.after["out"], [call.values.atom(call.number("bytes"))], "out")


def require_bytes(call: Call, value: Value, sign: Boolean = logic.FALSE) -> None:
    """The output "bytes" must hold the least residue of the value, with this sign bit."""
    (encoding,) = call.after["bytes"]
    same = encoding.value.residue == value.residue and encoding.sign == sign
    require(same, "the bytes are not what the contract says")


def _to_bytes(call: Call) -> None:
    require_bytes(call, call.before["a"][0].value)


def _members(slot: Slot) -> Members:
    return ("element" if slot.is_point else slot.system,) * len(slot.names)


def formula_contract(formula: Formula) -> Contract:
    """The contract for a user's own kernel: one pointer for each operand of its formula, the outputs first."""

    def check(call: Call) -> None:
        given = [each for contents in call.before.values() for each in contents]
        values = [each.value if isinstance(each, Limbs) else call.values.mask(each.truth) for each in given]
        wanted = formula.evaluate(dict(zip(formula.input_names, values, strict=True)), call.values.number)
        got = [each for contents in call.after.values() for each in contents]
        require_equal(got, list(wanted.values()), " ".join(wanted))

    outputs = {f"output {number}": _members(slot) for number, slot in enumerate(formula.outputs, 1)}
    inputs = {f"input {number}": _members(slot) for number, slot in enumerate(formula.inputs, 1)}
    return Contract(f"the formula {formula.name}", outputs, inputs, check, is_literal=True)


CONTRACTS = {
    "mul": _operation("a·b", lambda a, b: a * b, a=ELEMENT, b=ELEMENT),
    "sqr": _operation("a²", lambda a: a * a, a=ELEMENT),
    "add": _operation("a + b", lambda a, b: a + b, a=ELEMENT, b=ELEMENT),
    "sub": _operation("a - b", lambda a, b: a - b, a=ELEMENT, b=ELEMENT),
    "carry": _operation("a, carried", lambda a: a, a=("loose",)),
    "invert": _operation("a^(p-2)", lambda a: a ** (a.world.prime - 2), a=ELEMENT),
    "from_bytes": Contract("the number in the bytes", {"out": ELEMENT}, {"bytes": NUMBER}, _from_bytes),
    "to_bytes": Contract("the least residue", {"bytes": NUMBER}, {"a": ELEMENT}, _to_bytes),
}
