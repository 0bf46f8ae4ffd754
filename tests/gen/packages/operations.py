"""Checks of each operation that serve any runtime, on any CPU."""

from ...harness import dsm_cases, variants
from ...harness.driver import INVALID, OK, dsm_many
from ...harness.reference import ZIP215, L, dsm, to_bytes
from ...harness.specials import OFF_CURVE
from ...harness.variants import PH_DIGEST, VARIANTS, judging, verifying, with_keys
from ...harness.workloads import shifted, valid_cases
from ...runtime.secrets import calls as secrets

COUNTS = [*range(20), 31, 32, 33, 63, 64, 65, 127, 128, 129, 257]
OWN_ENTRIES = {"go": ["batch", "gatherer"], "rust": ["batch"]}


def entries(target):
    return ["many", "combined", "known", *OWN_ENTRIES.get(getattr(target, "language", "c"), [])]


def check_each_count(target):
    calls = [with_keys([case.item for case in valid_cases(7)])]
    for count in COUNTS:
        cases = valid_cases(count)
        last_is_forged = [*cases[:-1], *(shifted(case, 1) for case in cases[-1:])]
        calls += [judging(entry, ZIP215, each) for entry in entries(target) for each in (cases, last_is_forged)]
    variants.check(target, calls)


def check_variants(target):
    calls = []
    for variant in VARIANTS:
        for count in (1, 9):
            calls += variants.one_of_each(variant, count)[: -1 if variant.scheme == PH_DIGEST else None]
        item = variant.sign(bytes(32), bytes(64))
        calls += [verifying("many", other, [item], [other == variant]) for other in VARIANTS]
    variants.check(target, calls)


def check_keys_signatures_and_shared_secrets(target):
    calls = [(name, *secrets.random_inputs(name, count, 300)) for name in secrets.OPERATIONS for count in COUNTS[1:]]
    small_order = ("x25519_many", [bytes([9]) * 32] * 3, [to_bytes(9), to_bytes(1), to_bytes(2**256 - 1)])
    secrets.check(target, [*calls, small_order])


def check_double_scalar_multiplication(target):
    triples = [*dsm_cases.exceptional(), (L, 1, to_bytes(1)), (1, L, to_bytes(1)), (1, 1, OFF_CURVE[0])]
    answers = [dsm(*triple) for triple in triples]
    calls = []
    for count in (0, 1, 9, 65, len(triples)):
        wanted = answers[:count]
        output = b"".join(each or bytes(32) for each in wanted) + bytes(map(bool, wanted))
        calls.append((dsm_many(target.backend, None, triples[:count]), OK if all(wanted) else INVALID, output))
    variants.check(target, calls)


CHECKS = [
    check_each_count,
    check_variants,
    check_keys_signatures_and_shared_secrets,
    check_double_scalar_multiplication,
]
