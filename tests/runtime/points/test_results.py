"""Every operation on every backend, against the RFC's vectors, libsodium and the reference."""

from ...harness.driver import OK
from ...harness.reference import to_bytes
from ...harness.vectors import records
from .calls import GROUPS, NO_POINT, OPERATIONS, ZEROS, answers, check, hostile, ordinary, request

SUMS = [each for each in OPERATIONS if "multiscalar" in each]


def sampled(target, call, count):
    operation, *columns = call
    return operation, *map(list, zip(*target.sample(list(zip(*columns, strict=True)), count, operation), strict=True))


def test_the_vectors_of_rfc_9496(target):
    def column(kind, field):
        return [each[field] for each in records("rfc9496", "ristretto255") if each["kind"] == kind]

    def run(name, *columns):
        (reply,) = target.run([request(target.backend, f"ristretto255.{name}", *columns)])
        return reply.output

    multiples, invalid, mapped = (
        [*map(bytes.fromhex, column(kind, "encoding"))] for kind in ("multiple", "decode", "map")
    )
    scalars = [*map(to_bytes, column("multiple", "n"))]
    assert len(multiples) == 16
    assert set(column("decode", "expected")) == {"invalid"}
    assert run("is_valid", multiples + invalid) == b"\1" * 16 + bytes(len(invalid))
    assert run("mul_base", scalars) == run("mul", scalars, multiples[1:2] * 16) == b"".join(multiples) + b"\1" * 16
    assert run("from_uniform", [*map(bytes.fromhex, column("map", "input"))]) == b"".join(mapped)


def test_special_inputs_spoil_only_their_own_items(target):
    check(target, [sampled(target, hostile(each), 9) for each in OPERATIONS if each not in SUMS])


def test_counts_around_a_pack_and_a_chunk(target):
    counts = [1] if target.is_sampled else [0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 33, 65]
    check(target, [ordinary(each, count) for each in OPERATIONS for count in counts])


def test_long_calls(target):
    """These pass the buckets' first count, and on hardware the most that share them or an inversion."""
    calls = [ordinary("ristretto255.multiscalar_vartime", 129), ordinary("edwards25519.multiscalar", 41)]
    if not target.is_sampled:
        calls += [ordinary("edwards25519.multiscalar_vartime", count) for count in (127, 128)]
        calls += [ordinary("ristretto255.multiscalar_vartime", 4101), ordinary("scalars.invert", 1030)]
    check(target, calls)


def test_a_sum_is_exact_for_extreme_scalars_and_any_order(target):
    calls = []
    for group in target.sample(GROUPS, 1):
        _, *columns = hostile(f"{group}.mul")
        rows = [row for *row, product in zip(*columns, answers(f"{group}.mul", *columns), strict=True) if product]
        rows = target.sample(rows, 17)
        calls += [(f"{group}.{name}", *zip(*rows, strict=True)) for name in ("multiscalar", "multiscalar_vartime")]
        calls += [(f"{group}.multiscalar_vartime", *zip(*rows * 3, strict=True))]
    assert all(answers(*call) for call in calls)
    check(target, calls)


def test_one_bad_input_spoils_a_sum(target):
    calls = []
    for operation in SUMS:
        for count, column, place in [(1, 0, 0), (19, 0, 5), (19, 1, 13), (19, 1, 18), (131, 0, 130), (131, 1, 64)]:
            _, *columns = ordinary(operation, count)
            columns[column][place] = NO_POINT
            calls += [(operation, *columns)] * (count < 100 or operation.endswith("vartime"))
    assert not any(answers(*call) for call in calls)
    check(target, target.sample([call for call in calls if len(call[1]) < 100 or not target.is_sampled], 2))


def test_a_sum_that_cancels_is_the_neutral_element(target):
    _, (scalar,), (point,) = ordinary("ristretto255.mul", 1)
    columns = [scalar, *answers("scalars.negate", [scalar])], [point, point]
    (reply,) = target.run([request(target.backend, "ristretto255.multiscalar", *columns)])
    assert (reply.status, reply.output) == (OK, ZEROS)
