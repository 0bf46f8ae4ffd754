"""A signature with a name, and the comparison of a backend's verdicts with the reference's."""

import random
from typing import NamedTuple

from .driver import INVALID, OK, verify_hashed, verify_many
from .reference import RULES, Item, accepting_rules, sign


class Case(NamedTuple):
    name: str
    item: Item
    digest: bytes | None = None  # injected in place of the item's hash
    split: bytes | None = None  # offered to the half method in place of its own
    published: bool | None = None  # the verdict under every rule, where the source states one

    def is_valid(self, rule):
        return rule in accepting_rules(self.item, self.digest) if self.published is None else self.published


class Batch(NamedTuple):
    """One call of the library."""

    method: str | None
    rule: object
    cases: list

    @property
    def items(self):
        return [case.item for case in self.cases]

    def request(self, backend):
        if not any(case.digest for case in self.cases):
            return verify_many(backend, self.method, self.rule, self.items)
        digests = b"".join(case.digest for case in self.cases)
        splits = b"".join(case.split or b"" for case in self.cases)
        return verify_hashed(backend, self.method, self.rule, self.items, digests, splits)


def check_batches(target, batches):
    check_replies(batches, target.run([batch.request(target.backend) for batch in batches]))


def check_replies(batches, replies):
    """Asserts that every verdict, and the status of every call, is the expected one."""
    assert batches
    wrong = [
        f"{batch.method or 'default'}, {batch.rule.name}, item {index} of {len(batch.cases)}: {case.name} gave {got}"
        for batch, reply in zip(batches, replies, strict=True)
        for index, (case, got) in enumerate(zip(batch.cases, reply.output, strict=True))
        if got != case.is_valid(batch.rule)
    ]
    assert not wrong, f"{len(wrong)} wrong verdicts:\n" + "\n".join(wrong[:20])
    assert [reply.status for reply in replies] == [OK if all(reply.output) else INVALID for reply in replies]


def check_cases(target, cases, *, methods, emulated, rules=RULES):
    """Checks all cases under each method and rule; on the emulator, a different `emulated` of them for each."""
    batches = [
        Batch(method, rule, target.sample(cases, emulated, f"{method} {rule.name}"))
        for method in methods
        for rule in rules
    ]
    check_batches(target, batches)


def honest_cases(count, seed="honest"):
    rng = random.Random(seed)
    return [Case(f"honest {n}", sign(rng.randbytes(32), rng.randbytes(rng.randrange(150)))) for n in range(count)]


def flip_bit(case, field, bit):
    data = bytearray(getattr(case.item, field))
    data[bit // 8] ^= 1 << (bit % 8)
    return Case(f"{case.name} with bit {bit} of its {field} flipped", case.item._replace(**{field: bytes(data)}))
