"""`make test-long-jq255`: jq255e and jq255s on every backend of this CPU, against crrl."""

import random
import sys
from ctypes import CDLL, c_size_t, create_string_buffer
from functools import partialmethod
from pathlib import Path

from ...harness.paths import BUILD, run
from ...harness.targets import NATIVE_TARGETS
from .checks import Round
from .model import MODELS

ROUND = 2000


class Crrl:
    def __init__(self, library, name):
        self.entry = library[name]

    def call(self, operation, *parts):
        data, out = b"".join(parts), create_string_buffer(48)
        size = self.entry(ord(operation), data, c_size_t(len(data)), out)
        return out.raw[:size] if size > 1 else out.raw[0] == 1

    public_key, sign, exchange = partialmethod(call, "k"), partialmethod(call, "s"), partialmethod(call, "x")
    key, verify = partialmethod(call, "d"), partialmethod(call, "v")


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    folder, manifest = BUILD / "crrl", Path(__file__).with_name("peer") / "Cargo.toml"
    run("cargo", "build", "--quiet", "--release", f"--manifest-path={manifest}", f"--target-dir={folder}")
    library = CDLL(str(folder / "release" / "libpeer.so"))
    for done in range(0, count, ROUND):
        for model in (each for each in MODELS if each.is_jq):
            inputs = Round(model, Crrl(library, model.name), random.Random(f"{seed} {done}"), ROUND)
            for target in NATIVE_TARGETS:
                inputs.check(target)
        print(f"{done + ROUND:,} items of each function agree on {', '.join(map(str, NATIVE_TARGETS))}", flush=True)
