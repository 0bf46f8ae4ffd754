"""`make test-long-ed448`: Ed448 and X448 on every backend of this CPU, against OpenSSL and libdecaf."""

import random
import sys

from ...harness.reference import RULES
from ...harness.targets import NATIVE_TARGETS
from .calls import bundle_of
from .secrets import check_exchanges, check_signing
from .signatures import cases, check_peers, check_verdicts

ROUND = 10_000

if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    for done in range(0, count, ROUND):
        generator = random.Random(f"{seed} {done}")
        items = cases(ROUND, generator.random())
        check_peers(items)
        for target in NATIVE_TARGETS:
            check_verdicts(bundle_of("ed448"), target, items, [RULES[done // ROUND % len(RULES)]])
            check_signing(target, generator, ROUND // 100)
            check_exchanges(target, generator, ROUND // 100)
        print(f"{done + ROUND:,} signatures agree on {', '.join(map(str, NATIVE_TARGETS))}", flush=True)
