"""ristretto255's elements from and to their encodings, and from uniform bytes. Nothing branches on the data."""

from ...descriptions.roles import Ristretto
from ...ir.memory import Array, Ref
from ...ir.program import RowBit
from ...lowering import field
from ...lowering.blocks import logic
from ...lowering.calls import apply, apply_chain
from ...lowering.kernel import Definition, Kernel, Variant, computes
from .codec import WAYS


def _formulas(k: Kernel) -> Ristretto:
    assert k.group.ristretto, "this group has no ristretto encoding"
    return k.group.ristretto


def _state_type(k: Kernel) -> Array:
    """What is kept of an encoding during its exponentiation."""
    return Array(k.types.element, 4)


def _exponentiate(k: Kernel, start: Definition, encodings: Ref) -> tuple[Ref, Ref, Ref]:
    """Gives the state, the radicand and its power, each for every way."""
    states = k.local("states", Array(_state_type(k), WAYS))
    radicands, powers = (k.local(name, Array(k.types.element, WAYS)) for name in ("radicands", "powers"))
    for way in range(WAYS):
        k.call(start, states[way], radicands[way], encodings[way])
    apply_chain(k, k.group.decoding.root_power(k.field.radix.prime), radicands, powers)
    return states, radicands, powers


def _start_parameters(k: Kernel) -> tuple[Ref, Ref]:
    """Declares (state, w, bytes), and reads the number into the first element of the state."""
    state, radicand = k.output("state", _state_type(k)), k.output("w", k.types.element)
    k.call(field.from_bytes, state[0], k.input("bytes", k.types.encodings))
    return state, radicand


@computes("{root} = ±1/sqrt({w}) from {power}, {square} = whether there is one")
def inverse_root(k: Kernel) -> None:
    """root = ±1/sqrt(w) where w is a square other than 0, and 0 where w is 0, given power = w^((p-5)/8)."""
    root, square = k.output("root", k.types.element), k.output("square", k.types.vector)
    radicand, power = k.input("w", k.types.element), k.input("power", k.types.element)
    tests = k.local("tests", Array(k.types.element, 2))
    k.call(Variant(field.constant, "1"), one := k.local("one", k.types.element))
    apply(k, k.group.decoding.decode_candidate, [one, radicand, power], [root, tests])
    plus, minus = (field.facts_of(k, test)["zero"] for test in tests.parts())
    apply(k, k.group.decoding.decode_choose, [root, plus], [root])
    logic(k, square, "plus | minus", plus=plus, minus=minus)


@computes("{a} = whichever of ±{a} is even")
def make_even(k: Kernel) -> None:
    """Of a and -a, keeps the one whose least residue is even."""
    a = k.inout("a", k.types.element)
    apply(k, _formulas(k).negate_if, [a, field.facts_of(k, a)["odd"]], [a])


@computes("{state} = (s, 1 - s², 1 + s², t²) for the s in {bytes}, {w} = the radicand")
def ristretto_start(k: Kernel) -> None:
    """Reads s, and makes the radicand."""
    state, radicand = _start_parameters(k)
    apply(k, _formulas(k).quartic, [state[0]], [*state.parts()[1:], radicand])


@computes("{out} = the point of {state} and its flags, given {w}, {power} and {bytes}")
def ristretto_finish(k: Kernel) -> None:
    """Completes a point. `on_curve` and `canonical` both say whether it is valid, and `small_order` whether s is 0."""
    out, state = k.output("out", k.types.decoded), k.input("state", _state_type(k))
    radicand, power = k.input("w", k.types.element), k.input("power", k.types.element)
    encodings = k.input("bytes", k.types.encodings)
    point, product, square = out["affine"], k.local("product", k.types.element), k.local("square", k.types.vector)
    k.call(inverse_root, out["root"], square, radicand, power)
    apply(k, _formulas(k).quartic_point, [state, out["root"]], [point])
    k.call(make_even, point["x"])
    k.call(field.mul, product, *point.parts())
    s, y, xy = (field.facts_of(k, each) for each in (state[0], point["y"], product))
    top, valid = RowBit(k.types.rows_of(encodings), k.group.encoding.sign_bit), out["on_curve"]
    logic(k, valid, "reduced & ~(top | odd)", reduced=s["reduced"], top=top, odd=s["odd"])
    logic(k, valid, "plain & square & ~(odd | zero)", plain=valid, square=square, odd=xy["odd"], zero=y["zero"])
    with k.block("flags"):
        logic(k, out["canonical"], "valid", valid=valid)
        logic(k, out["small_order"], "zero", zero=s["zero"])


@computes("{pair} = the two elements that {bytes} encodes, {valid} = whether each is one")
def decode_ristretto(k: Kernel) -> None:
    """Decodes two elements a lane. Where one is not valid, its point means nothing."""
    valid, pair = k.output("valid", Array(k.types.vector, WAYS)), k.output("pair", Array(k.types.decoded, WAYS))
    encodings = k.input("bytes", Array(k.types.encodings, WAYS))
    found = _exponentiate(k, ristretto_start, encodings)
    for way in range(WAYS):
        k.call(ristretto_finish, *(each[way] for each in (pair, *found, encodings)))
    with k.block("flags"):
        for way in range(WAYS):
            logic(k, valid[way], "valid", valid=pair[way]["on_curve"])


@computes("{bytes} = the ristretto encoding of {point}")
def encode_ristretto(k: Kernel) -> None:
    """Writes the encoding of each lane's element, given any point that stands for it."""
    out, point, formulas = k.output("bytes", k.types.encodings), k.input("point", k.types.projective), _formulas(k)
    radicand, power = (k.local(name, Array(k.types.element, 1)) for name in ("radicand", "power"))
    s, state = k.local("s", k.types.element), k.local("state", _state_type(k))
    x, y, scale, _ = state.parts()
    apply(k, formulas.encoding_radicand, [point], [radicand])
    apply_chain(k, k.group.decoding.root_power(k.field.radix.prime), radicand, power)
    k.call(inverse_root, s, k.local("square", k.types.vector), radicand[0], power[0])
    apply(k, formulas.encoding_affine, [point, s], [state])
    k.call(field.mul, s, x, y)
    apply(k, formulas.encoding_turn, [state, field.facts_of(k, s)["odd"]], [x, y, scale])
    apply(k, formulas.encoding_root, [y, scale, field.facts_of(k, x)["odd"]], [s])
    k.call(make_even, s)
    k.call(field.to_bytes, out, s)


@computes("{state} = (t, r, u, v) for the t in {bytes}, {w} = u·v")
def map_start(k: Kernel) -> None:
    """Reads t, and makes Elligator's ratio."""
    state, radicand = _start_parameters(k)
    apply(k, _formulas(k).map_ratio, [state[0]], [*state.parts()[1:], radicand])


@computes("{out} = Elligator's point for {state}, given {power}")
def map_finish(k: Kernel) -> None:
    """s is the even root where u/v is a square, and else the odd one."""
    out, (t, r, u, v) = k.output("out", k.types.completed), k.input("state", _state_type(k)).parts()
    power, formulas = k.input("power", k.types.element), _formulas(k)
    s, tests = k.local("s", k.types.element), k.local("tests", Array(k.types.element, 3))
    square, keep, flip = k.local("masks", k.types.vectors("masks", "square", "keep", "flip")).parts()
    apply(k, k.group.decoding.decode_candidate, [u, v, power], [s, tests[0], tests[1]])
    apply(k, formulas.map_test, [u, tests[0]], [tests[2]])
    plus, minus, turned = (field.facts_of(k, test)["zero"] for test in tests.parts())
    with k.block("which root"):
        logic(k, square, "plus | minus", plus=plus, minus=minus)
        logic(k, keep, "plus | turned", plus=plus, turned=turned)
    apply(k, k.group.decoding.decode_choose, [s, keep], [s])
    apply(k, formulas.map_root, [t, s, square], [s])
    logic(k, flip, "odd ^ ~square", odd=field.facts_of(k, s)["odd"], square=square)
    apply(k, formulas.negate_if, [s, flip], [s])
    apply(k, formulas.map_point, [s, r, v, square], [out])


@computes("{points} = what RFC 9496's MAP gives for the two numbers in {bytes}")
def map_ristretto(k: Kernel) -> None:
    """Maps two numbers a lane to points. It ignores their top bits."""
    points = k.output("points", Array(k.types.completed, WAYS))
    states, _, powers = _exponentiate(k, map_start, k.input("bytes", Array(k.types.encodings, WAYS)))
    for way in range(WAYS):
        k.call(map_finish, points[way], states[way], powers[way])
