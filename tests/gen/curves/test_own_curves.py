"""`bundle --curve FILE`: the double-scalar multiplication against a plain model, and the audit of it."""

import random
from itertools import product

import pytest
from sympy import primefactors

from edlanes.gen.descriptions import primes
from edlanes.gen.limbs import arithmetic
from edlanes.gen.schemes import curve_file
from edlanes.verify_formulas.folder import audit_folder
from edlanes.verify_formulas.manifest import read_manifests
from edlanes.verify_formulas.statement import results

from ...harness.targets import EVERYTHING, NATIVE_BACKENDS, TARGETS
from ..bundle.support import new_folder
from .calls import EXAMPLES, FILES, Operation, bundle_of, replies, request, rows
from .model import NEUTRAL, Model

PUBLISHED = [EXAMPLES / "e521.toml", EXAMPLES / "curve41417.toml"]
SHAPES = sorted(FILES.glob("*.toml"))  # their orders were counted with PARI/GP
SHAPES += [EXAMPLES / "jubjub.toml", EXAMPLES / "babyjubjub.toml"]
SIMD = ("avx2", "ifma", "avx512", "avxifma")


def backends_for(path):
    """A published curve gets every backend, and the others take turns."""
    if path in PUBLISHED:
        return [target.backend for target in TARGETS]
    turn = SHAPES.index(path)
    return [it.backend for it in TARGETS if it.backend in ("portable", "portable64", SIMD[turn % len(SIMD)])]


def bundle_for(path):
    return bundle_of(path, "--backend", ",".join(backends_for(path)))


def check_dsm(bundle, target, model, cases):
    """A case is s, h and an encoding, and then the result or None."""
    s, h, points, results = zip(*cases, strict=True)
    columns = (b"".join(each) for each in (map(model.to_bytes, s), map(model.to_bytes, h), points))
    ((status, data),) = replies(bundle, target, [request(Operation.DSM, *columns)])
    assert rows(data[: -len(cases)], model.size) == [it or bytes(model.size) for it in results]
    assert (status, list(data[-len(cases) :])) == (None in results, [it is not None for it in results])


def edge_cases(model):
    generator, last = random.Random(model.p), model.order - 1
    points = [model.random_point(generator) for _ in range(6)]
    small = [model.combine((model.order, each)) for each in points[:3]]
    special = [NEUTRAL, (0, model.p - 1), model.decode(bytes(model.size)), model.base, *small]
    encodings = [model.encode(each) for each in (*points, *special)]
    sign, top = 1 << (8 * model.size - 1), 1 << model.p.bit_length()
    encodings += map(model.to_bytes, (model.p, model.p + 1, 1 | sign, top - 1, top | 1, 2 * sign - 1, *range(2, 6)))
    scalars = [0, 1, 2, last, generator.randrange(last)]
    inputs = [(generator.choice(scalars), h, each) for h, each in product(scalars, encodings)]
    inputs += [(s, h, encodings[0]) for big in (model.order, 2 * sign - 1) for s, h in ((big, 1), (1, big))]
    for s, h, encoding in inputs:
        point = model.decode(encoding) if max(s, h) < model.order else None
        yield s, h, encoding, point and model.encode(model.combine((s, model.base), (-h, point)))


@pytest.mark.parametrize("path", PUBLISHED + SHAPES, ids=lambda path: path.stem)
def test_the_multiplication_agrees_with_the_model(path):
    model = Model.read(path)
    cases = list(edge_cases(model))
    for target in (each for each in TARGETS if each.backend in backends_for(path)):
        check_dsm(bundle_for(path), target, model, target.sample(cases, 8))
        if not target.emulated:
            assert replies(bundle_for(path), target, [request(Operation.SELF_TEST)]) == [(0, b"")]


@pytest.mark.parametrize("path", PUBLISHED + SHAPES, ids=lambda path: path.stem)
def test_the_audit_proves_the_multiplication(path):
    backends = random.Random(path.name).sample(backends_for(path), 2 if EVERYTHING else 1)
    report = audit_folder(read_manifests(bundle_for(path)), backends)
    assert not report.failures()
    assert "A is on the curve, and if so gives the encoding of s·B - h·A" in " ".join(results(report))


def tiny_curve(prime, a, generator):
    """A random complete curve whose group is cyclic, and all its points as multiples of one."""
    while True:
        d = generator.randrange(2, prime)
        if pow(d, prime // 2, prime) == 1:
            continue
        model = Model(prime, a, d, 0, 0, 0)
        points = model.multiples(model.random_point(generator))
        order = max(primefactors(len(points)), default=0)
        if order > 30 and (len(points) - prime - 1) ** 2 <= 4 * prime:
            return Model(prime, a, d, order, len(points) // order, points[len(points) // order][1]), points


@pytest.mark.parametrize(("prime", "a"), [(1021, -1), (1019, 1), (1019, 9), (1009, 4), (2017, -1)])
def test_a_tiny_curve_exhaustively(monkeypatch, prime, a):
    """Every point with every h, each h with every s, and every string as an encoding. Users get no such prime."""
    monkeypatch.setattr(primes, "SIZES", range(8, 16))
    monkeypatch.setattr(curve_file, "LEAST_ORDER", 3)
    monkeypatch.setattr(arithmetic, "CARRY_ROUNDS", 16)
    model, points = tiny_curve(prime, a, random.Random(prime + a))
    values = {"prime": prime, "a": a, "d": model.d, "order": model.order, "cofactor": model.cofactor}
    lines = [f"{key} = {value}" for key, value in {"version": 1, "name": '"tiny"', **values}.items()]
    (path := new_folder() / "tiny.toml").write_text("\n".join([*lines, f"base_y = {model.base_y}"]))
    encodings, logarithm = [*map(model.encode, points)], {point: index for index, point in enumerate(points)}
    base = logarithm[model.base]

    def case(s, h, encoding, index):
        return s, h, encoding, None if index is None else encodings[(s * base - h * index) % len(points)]

    pairs = product(range(model.order), enumerate(encodings))
    cases = [case((h * h + index) % model.order, h, each, index) for h, (index, each) in pairs]
    strings = map(model.to_bytes, range(1 << (8 * model.size)))
    cases += [case(1, 1, each, logarithm.get(model.decode(each))) for each in strings]
    bundle = bundle_of(path, "--backend", ",".join(NATIVE_BACKENDS))
    for target in (each for each in TARGETS if each.backend in NATIVE_BACKENDS):
        check_dsm(bundle, target, model, cases)
