import os

import pytest

from .harness.sampling import sampled
from .harness.targets import NASM_TARGETS, TARGETS


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if most := os.environ.get("EDLANES_TEST_CASES"):
        kept = sampled([item.nodeid for item in items], int(most), os.environ.get("EDLANES_TEST_SEED", ""))
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in kept])
        items[:] = [item for item in items if item.nodeid in kept]


@pytest.fixture(scope="session", params=TARGETS, ids=str)
def target(request):
    """Each backend, from the GAS build."""
    return request.param


@pytest.fixture(scope="session", params=TARGETS + NASM_TARGETS, ids=str)
def any_target(request):
    """Each backend, from the GAS build and from the NASM build."""
    return request.param
