"""The two example curves in Montgomery's form agree with the crates that their ecosystems use."""

import ctypes
import random
from pathlib import Path

import pytest

from ..gen.curves.calls import EXAMPLES, Operation, bundle_of, replies, request, rows
from ..gen.curves.model import Model
from ..harness.paths import BUILD, run
from ..harness.targets import TARGETS

# Which of the two x that go with a y is marked as negative, by each crate.
SIGNS = {"jubjub": lambda x, _: x % 2, "babyjubjub": lambda x, prime: x > prime // 2}


@pytest.fixture(scope="module")
def peer():
    folder, manifest = BUILD / "jubjub", Path(__file__).with_name("jubjub_peer") / "Cargo.toml"
    run("cargo", "build", "--quiet", "--release", f"--manifest-path={manifest}", f"--target-dir={folder}")
    return ctypes.CDLL(str(folder / "release" / "libpeer.so"))


@pytest.mark.parametrize("name", SIGNS)
def test_the_multiplication_is_the_crates(peer, name):
    model, generator = Model.read(path := EXAMPLES / f"{name}.toml"), random.Random(name)
    cases = [(*(generator.randrange(model.order) for _ in "sh"), model.random_point(generator)) for _ in range(64)]

    def theirs(x, y):
        return model.to_bytes(y | (SIGNS[name](x % model.p, model.p) << 255))

    def by_peer(s, h, point):
        out = ctypes.create_string_buffer(32)
        peer[name](out, model.to_bytes(s) + theirs(*model.base) + model.to_bytes(h) + theirs(-point[0], point[1]))
        return out.raw

    for target in TARGETS:
        s, h, points = zip(*(chosen := target.sample(cases, 4)), strict=True)
        columns = map(b"".join, (map(model.to_bytes, s), map(model.to_bytes, h), map(model.encode, points)))
        ((status, data),) = replies(bundle_of(path), target, [request(Operation.DSM, *columns)])
        assert status == 0
        found = [theirs(*model.decode(each)) for each in rows(data[: -len(chosen)], model.size)]
        assert found == [by_peer(*each) for each in chosen]
