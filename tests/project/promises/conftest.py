from functools import cache

import pytest

from .release import COMMITS, Release


@pytest.fixture(scope="session")
def release_at(tmp_path_factory):
    return cache(lambda commit: Release(commit, tmp_path_factory.mktemp(commit)))


@pytest.fixture(scope="session", params=COMMITS)
def release(release_at, request):
    return release_at(request.param)


@pytest.fixture(scope="session")
def last_release(release_at):
    """For what the first did not have: other curves, curve files and searched schedules."""
    return release_at(COMMITS[-1])
