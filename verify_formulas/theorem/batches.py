"""What the primitives that share an inversion must do.

This is Montgomery's trick, run in each lane over a batch of packs. A `start` leaves its result pending, with the
product of all earlier denominators, and multiplies the running product by its own denominator Z. The product is then
inverted once. A `finish` follows for each pack, in reverse. There the inverse times the earlier product is 1/Z, and the
inverse times Z is the inverse for the pack before.
"""

from collections.abc import Callable

from ..formulas.domain import Domain
from ..machine.terms import ONES
from ..proofs import logic
from ..proofs.contracts import Call, Contract
from ..proofs.members import ELEMENT, FLAG, NUMBER, POINT, Members
from ..proofs.values import Value
from .curve import any_scalar
from .field import require_bytes
from .lanes import in_lanes, require_equal

POINT_PENDING: Members = (*POINT, *ELEMENT)  # X, Y, Z, and the product of the denominators before it
RATIO_PENDING: Members = ELEMENT * 4  # the same where they need not be a point. A ratio's numerator is in Y's place
Encoder = Callable[[Call, Value, Value], None]  # requires that the bytes encode these affine coordinates


def _product_becomes(says: str, law: Callable[[Call], Value], **inputs: Members) -> Contract:
    def check(call: Call) -> None:
        require_equal(call.after["product"], [law(call)], "product")

    return Contract(says, {"product": ELEMENT}, inputs, check)


def _inverse(call: Call) -> Value:
    product: Value = call.before["product"][0].value
    return product ** (call.layout.prime - 2)


def _offer(call: Call) -> None:
    require_bytes(call, call.before["product"][0].value)


def _accept(call: Call) -> None:
    product, proposal = call.before["product"][0].value, call.values.atom(call.number("bytes"))
    right = call.values.zero(product * proposal - 1)
    wanted: list[Value | logic.Boolean] = [right, call.values.mask(right) * proposal]
    require_equal([*call.after["right"], *call.after["product"]], wanted, "right product")


def _invert_surely(call: Call) -> None:
    require_equal(call.after["product"], [_inverse(call)], "product")
    in_lanes(call, lambda lane: lane.require(lane.words("right", after=True)[0].equals(ONES), "right is not true"))


def start(
    says: str, pending: Members, result: Callable[[Call], None], lemmas: tuple[str, ...], **inputs: Members
) -> Contract:
    """The contract of a kernel that leaves a result pending, and multiplies the product by its denominator.

    `result` checks the pending result itself.
    """

    def check(call: Call) -> None:
        before = call.before["product"][0].value
        *_, z, earlier = call.after["pending"]
        require_equal([earlier, *call.after["product"]], [before, before * z.value], "earlier product")
        result(call)

    outputs = {"pending": pending, "product": ELEMENT}
    return Contract(f"leaves pending {says}", outputs, {"product": ELEMENT, **inputs}, check, lemmas=lemmas)


def _finish(pending: Members, encode: Encoder) -> Contract:
    def check(call: Call) -> None:
        product = call.before["product"][0].value
        x, y, z, earlier = (each.value for each in call.before["pending"])
        inverse = product * earlier
        require_equal(call.after["product"], [product * z], "product")
        encode(call, x * inverse, y * inverse)

    says = "the encoding, and the inverse for the pack before"
    inputs = {"product": ELEMENT, "pending": pending}
    return Contract(says, {"bytes": NUMBER, "product": ELEMENT}, inputs, check)


def _edwards_point(call: Call, x: Value, y: Value) -> None:
    require_bytes(call, y, call.values.odd(x))


def contracts(
    domain: Domain, encode: Encoder = _edwards_point, pending: Members = RATIO_PENDING
) -> dict[str, Contract]:
    return {
        "open_batch": _product_becomes("1", lambda call: call.values.number(1)),
        "invert_batch": _product_becomes("a^(p-2)", _inverse, product=ELEMENT),
        "offer_product": Contract("the least residue", {"bytes": NUMBER}, {"product": ELEMENT}, _offer),
        "propose_inverse": Contract(
            "writes only its proposal, which accept_inverse checks",
            {"out": (any_scalar(domain),)},
            {"a": NUMBER},
            complete=False,
        ),
        "accept_inverse": Contract(
            "whether the proposal is the product's inverse, and then the proposal or else 0",
            {"right": ("mask",), "product": ELEMENT},
            {"product": ELEMENT, "bytes": NUMBER},
            _accept,
        ),
        "invert_surely": Contract(
            "a^(p-2), and true", {"right": (FLAG,), "product": ELEMENT}, {"product": ELEMENT}, _invert_surely
        ),
        "finish_point": _finish(pending, encode),
        "finish_ratio": _finish(RATIO_PENDING, lambda call, _, ratio: require_bytes(call, ratio)),
    }
