"""The library under Clang's sanitizers, on every backend that this CPU runs, and a short run of the fuzzer."""

import os
from functools import cache
from typing import NamedTuple

import pytest

from ...harness import dsm_cases, variants
from ...harness.cases import Batch, check_batches, honest_cases
from ...harness.driver import METHODS, OK, dsm_many, hash_many, run_driver
from ...harness.edge_cases import edge_cases
from ...harness.injection import three_ways
from ...harness.paths import BUILD, ROOT, run
from ...harness.reference import RULES, STRICT, ZIP215, L, dsm
from ...harness.targets import NATIVE_BACKENDS
from ...harness.workloads import PIPPENGER, STRAUS, Combination, check_combined, check_known, keys_of, valid_cases
from ..secrets import calls

SANITIZERS = {"address": "address,undefined,fuzzer-no-link", "memory": "memory"}


@cache
def programs(name):
    folder = BUILD / f"sanitize-{name}"
    options = [f"-DEDLANES_SANITIZE={SANITIZERS[name]}", "-DEDLANES_TESTS=ON", "-DCMAKE_C_FLAGS_RELEASE=-O1"]
    run("cmake", "-S", ROOT, "-B", folder, "-DCMAKE_C_COMPILER=clang", *options)
    run("cmake", "--build", folder, "--target", "test_programs")
    return folder / "tests"


class Sanitized(NamedTuple):
    backend: str
    sanitizer: str

    def run(self, requests):
        return run_driver(programs(self.sanitizer) / "driver_gas", requests)


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
@pytest.mark.parametrize("sanitizer", SANITIZERS)
def test_clean(sanitizer, backend):
    target, honest = Sanitized(backend, sanitizer), honest_cases(17)
    extreme = [case for h in (0, 1, L - 1, 2**512 - 1) for case in three_ways(hex(h), h)]
    batches = [Batch(method, rule, edge_cases()[n :: len(RULES)]) for method in METHODS for n, rule in enumerate(RULES)]
    batches += [Batch(method, STRICT, cases) for method in METHODS for cases in (extreme, [], honest[:1], honest)]
    check_batches(target, batches)
    mixed = edge_cases()[::2]
    both_ways = [Batch(None, rule, mixed) for rule in (STRICT, ZIP215)]
    check_known(target, ([], both_ways), (keys_of(mixed)[::3] * 2, both_ways))
    shapes = (ZIP215, STRAUS), (ZIP215, 299), (STRICT, PIPPENGER)  # 299 has about the most tables for Straus's method
    valid = [Combination("valid", Batch(None, rule, valid_cases(count)), [count]) for rule, count in shapes]
    check_combined(target, [*valid, Combination("mixed", both_ways[1], [0])])
    calls.check(target, [(name, *calls.random_inputs(name, n)) for name in calls.OPERATIONS for n in (1, 137)])
    variants.check(
        target, [call for each in variants.VARIANTS for n in (1, 70) for call in variants.one_of_each(each, n)]
    )

    triples, items = dsm_cases.exceptional()[:21], [case.item for case in honest]
    digests, *points = target.run([hash_many(backend, items), *(dsm_many(backend, m, triples) for m in METHODS)])
    assert digests.output == b"".join(item.digest() for item in items)
    expected = b"".join(dsm(*triple) for triple in triples) + b"\1" * len(triples)
    assert {(reply.status, reply.output) for reply in points} == {(OK, expected)}


def test_fuzzer(tmp_path):
    """Starts from edge cases. EDLANES_FUZZ_SECONDS makes the run longer, and different each time."""
    for n, case in enumerate(edge_cases()[::8]):
        key, signature, message = case.item
        (tmp_path / str(n)).write_bytes(bytes([n]) + (key + signature + bytes([len(message)]) + message) * (1 + n % 2))
    seconds = os.environ.get("EDLANES_FUZZ_SECONDS")
    limits = [f"-max_total_time={seconds}"] if seconds else ["-runs=150", "-seed=1"]
    seeds = len(list(tmp_path.iterdir()))
    run(programs("address") / "fuzzer", *limits, "-max_len=1200", f"-artifact_prefix={BUILD}/", tmp_path)
    assert len(list(tmp_path.iterdir())) > seeds, "no mutation reached new code, so coverage is not being measured"
