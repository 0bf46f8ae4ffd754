"""Every plan is well wired: what a primitive reads was written before, with a type that its proof assumes."""

from itertools import accumulate

import pytest

from edlanes.verify_formulas.formulas.domain import ED25519, KNOWN
from edlanes.verify_formulas.machine.terms import WORD
from edlanes.verify_formulas.proofs.members import FLAG, Digit, Found, Offset, One, Scalar, Table
from edlanes.verify_formulas.proofs.plans import At, Do, Each, Operation
from edlanes.verify_formulas.theorem.curve import reduced
from edlanes.verify_formulas.theorem.required import contracts
from edlanes.verify_formulas.theorem.verification import S

ROUNDS = 2
ELEMENT_BYTES = 72  # any size will do, since no plan counts bytes across an element

# Parameters that assume more than the type of what they are given, each with the reason why that holds.
BEYOND_TYPES = {
    **{(f"start_ladder{end}", "s"): "the operation asks it of its caller" for end in ("", "_alone")},
    **{(f"start_known{end}", "pack"): "the caller puts an offset in the key's place" for end in ("", "_alone")},
    ("start_ecdh", "s"): "the caller's key is below l",
    ("read_ristretto", "points"): "the coordinates are proved as values, and a lemma makes them a point",
    **{
        (name, "pending"): "it is only room for the operation"
        for name in ("ladder_multiples", "ladder_keys", "shared_points")
    },
}


class Memory:
    """The type of each member that has been written, by its place. Sizes are those of one lane."""

    def __init__(self, domain):
        self.row, self.cells = domain.row_size, {}

    def size(self, member):
        match member:
            case Table(_, entries):
                return entries * 4 * ELEMENT_BYTES
            case Found():
                return 0
            case Digit() | "mask":
                return WORD
            case int(size) | Scalar(size) | Offset(size) | One(size):
                return size
        return self.row if member == "number" else ELEMENT_BYTES

    def laid_out(self, at, members):
        start = sum(map(self.size, at.past)) + at.skip
        return zip(accumulate(map(self.size, members), initial=start), members, strict=False)

    def write(self, at, part, members):
        cells = self.cells.setdefault((at.name, part), {})
        for start, member in self.laid_out(at, members):
            for old in [old for old in cells if -self.size(cells[old]) < old - start < self.size(member)]:
                del cells[old]
            cells[start] = member

    def fits(self, given, wanted):
        """Rows of bytes and vectors of words are never mixed, since C keeps them in different byte orders."""
        given, wanted = (Scalar(self.row) if each == "number" else each for each in (given, wanted))
        match given, wanted:
            case Scalar(), Scalar():
                is_small_enough = not wanted.below or (given.below and given.below <= wanted.below)
                return (given.size, given.in_vectors) == (wanted.size, wanted.in_vectors) and is_small_enough
            case Scalar(size, in_vectors=False), One():
                return size == wanted.size
            case str(), "element":
                return given == "element" or " " in given
        return (given, wanted) == ("mask", FLAG) or (type(given), given) == (type(wanted), wanted)

    def faults(self, at, part, members, *, is_typed=True):
        cells = self.cells.get((at.name, part), {})
        written = {start + byte for start, member in cells.items() for byte in range(0, self.size(member), WORD)}
        for start, wanted in self.laid_out(at, members):
            if isinstance(wanted, int) or not is_typed:
                if not written.issuperset(range(start - start % WORD, start + self.size(wanted), WORD)):
                    yield f"{at.name} is not written at {start}"
            elif not self.fits(cells.get(start), wanted):
                yield f"{at.name} has {cells.get(start)} at {start}, and not {wanted}"


def proved_type(domain, primitive, parameter, members):
    """A scalar that is replaced by 0 unless it is below l is then below l, though its type does not say so."""
    if (primitive, parameter) == ("check_range", "scalars"):
        return (reduced(domain),)
    if primitive.startswith("read_item") and parameter == "pack":
        return (*members[:S], reduced(domain), *members[S + 1 :])
    return members


def unrolled(operation, plan):
    """Each call, with the part that it takes of each argument."""
    for step in plan:
        if isinstance(step, Do):
            assert not any(at.name in operation.per for at in step.arguments), "a column is used outside its loop"
            yield step, [0] * len(step.arguments)
            continue
        for number in reversed(range(ROUNDS)) if step.backwards else range(ROUNDS):
            for call in step.body:
                assert all(operation.per.get(at.name, step.over) == step.over for at in call.arguments)
                yield call, [number if at.name in operation.per else 0 for at in call.arguments]


def faults_of(domain, known, name, plan):
    operation, memory = known[name], Memory(domain)
    parts = {each: range(ROUNDS if each in operation.per else 1) for each in operation.parameters}
    for parameter, members in operation.inputs.items():
        for part in parts[parameter]:
            memory.write(At(parameter), part, members)
    unwritten = {(each, part) for each in operation.outputs for part in parts[each]}

    for call, call_parts in unrolled(operation, plan):
        contract = known[call.primitive]
        places = dict(zip(contract.parameters, zip(call.arguments, call_parts, strict=True), strict=True))
        for parameter, members in contract.inputs.items():
            is_typed = (call.primitive, parameter) not in BEYOND_TYPES
            yield from (
                f"{call.primitive}: {it}" for it in memory.faults(*places[parameter], members, is_typed=is_typed)
            )
        for parameter, members in contract.outputs.items():
            at, part = places[parameter]
            memory.write(at, part, proved_type(domain, call.primitive, parameter, members))
            unwritten.discard((at.name, part))

    yield from (f"nothing writes {each}" for each, _ in unwritten)
    for parameter, members in operation.outputs.items():
        for part in parts[parameter]:
            yield from memory.faults(At(parameter), part, members, is_typed=(name, parameter) not in BEYOND_TYPES)


@pytest.mark.parametrize(("curve", "lanes"), [*((curve, 1) for curve in KNOWN), ("ed25519", 8)])
def test_every_plan_is_well_wired(curve, lanes):
    known = contracts(KNOWN[curve], lanes)["curve"]
    plans = [(name, plan) for name, each in known.items() if isinstance(each, Operation) for plan in each.plans]
    assert plans
    assert {(name, it) for name, plan in plans for it in faults_of(KNOWN[curve], known, name, plan)} == set()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda read, verify, judge: [verify, read, judge], "verify_naf: pack has None at 0"),
        (lambda read, verify, judge: [read, verify], "nothing writes verdicts"),
        (
            lambda read, verify, judge: [read, verify, judge._replace(arguments=(*judge.arguments[:2], At("pack")))],
            "apply_rules: pack has Scalar(size=32",
        ),
    ],
)
def test_a_badly_wired_plan_is_found(change, complaint):
    known = contracts(ED25519)["curve"]
    ((loop,),) = known["verdicts_naf"].plans
    plan = [Each(loop.over, change(*loop.body))]
    assert any(each.startswith(complaint) for each in faults_of(ED25519, known, "verdicts_naf", plan))
