"""Items that go alone, spread over the lanes, get the same results as in a pack, on little stack."""

import random

import pytest

from ...harness.cases import Batch
from ...harness.driver import OK, keyset_new, verify_known, verify_many
from ...harness.edge_cases import edge_cases
from ...harness.paths import PROGRAMS, run
from ...harness.reference import RULES, STRICT, ZIP215, P, to_bytes
from ...harness.targets import NATIVE_BACKENDS, TARGETS
from ...harness.workloads import check_known, keys_of, shifted, valid_cases
from ..secrets.calls import OPERATIONS, check, comb_scalars, random_inputs, request

SMALL_STACK = 16 * 1024


def test_whole_calls_and_tails(target):
    counts = [1, 10] if target.is_sampled else range(1, 12)
    check(target, [(name, *random_inputs(name, count)) for name in OPERATIONS for count in counts])


def test_extreme_scalars_and_points(target):
    rng = random.Random("alone")
    scalars = [*target.sample(comb_scalars(), 4), bytes(32), b"\xff" * 32]
    points = [to_bytes(u + top) for u in (0, 1, 2, P - 1, P, P + 1, P + 18) for top in (0, 1 << 255)]
    calls = [("x25519_public_keys", [scalar]) for scalar in scalars]
    calls += [("x25519_many", [scalar], [rng.randbytes(32)]) for scalar in scalars[-4:]]
    check(target, calls + [("x25519_many", [rng.randbytes(32)], [point]) for point in target.sample(points, 3)])


def test_known_keys(target):
    keys = target.sample(keys_of(edge_cases()), 8)
    cases = [case for case in edge_cases() if case.item.public_key in keys]
    batches = [Batch(None, rule, [case]) for rule in RULES for case in target.sample(cases, 3, rule.name)]
    valid = valid_cases(11)
    honest = [Batch(None, rule, [each]) for rule in (STRICT, ZIP215) for each in (valid[0], shifted(valid[0], 1))]
    check_known(target, (keys, batches), (keys_of(valid), honest))


@pytest.mark.parametrize("target", [each for each in TARGETS if each.backend in ("avx2", "avxifma", "ifma")], ids=str)
def test_one_item_takes_little_stack(target):
    (case,) = valid_cases(1)
    requests = [request(target.backend, name, *random_inputs(name, 1)) for name in OPERATIONS]
    requests.append(verify_many(target.backend, None, STRICT, [case.item]))
    requests.append(verify_known(STRICT, [case.item]))
    _, *replies = target.run([keyset_new(target.backend, keys_of([case])), *requests], measure_stack=True)
    assert {reply.status for reply in replies} == {OK}
    assert [reply.stack for reply in replies if not 1024 < reply.stack <= SMALL_STACK] == []


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_a_wrong_inverse_is_noticed_and_gives_nothing_away(backend):
    assert run(PROGRAMS / "faults", EDLANES_BACKEND=backend) == "0 failures\n"
