import gc

import pytest

GC_THRESHOLD = 200_000


@pytest.fixture(scope="module", autouse=True)
def rare_collections():
    """As in the audit's own workers. Lifted code is millions of objects that stay alive, and searching them is slow."""
    before = gc.get_threshold()
    gc.set_threshold(GC_THRESHOLD)
    yield
    gc.set_threshold(*before)
