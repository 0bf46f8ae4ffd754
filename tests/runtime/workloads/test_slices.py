"""The kernels of combined verification can sum any part of a chunk, in calls as short as the host likes."""

from itertools import combinations

import pytest

from ...harness.paths import PROGRAMS, run
from ...harness.targets import NATIVE_BACKENDS

PACKS, FORGED_PACK = 5, 3  # as in programs/slices.c


@pytest.mark.parametrize("backend", NATIVE_BACKENDS)
def test_a_part_holds_unless_the_forgery_is_in_it(backend):
    printed = run(PROGRAMS / "slices", EDLANES_BACKEND=backend).splitlines()
    parts = combinations(range(PACKS + 1), 2)
    assert printed == [f"{first} {end} {int(not first <= FORGED_PACK < end)}" for first, end in parts]
