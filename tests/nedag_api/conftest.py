"""Whatever uses `backend` runs twice: on SQLite alone, and on PostgreSQL with Redis."""

import pytest

from tests.support.site import PUBLIC_URL, Site

# These test nothing that depends on the database, or only what the stricter one refuses.
NOT_ON = {"test_fuzz": "sqlite"} | dict.fromkeys(
    ["test_datasets", "test_effects", "test_guard", "test_replacing", "test_results", "test_walk"],
    "postgresql",
)


def pytest_collection_modifyitems(items):
    def is_needless(item):
        backend = getattr(item, "callspec", None) and item.callspec.params.get("backend")
        return backend and backend == NOT_ON.get(item.path.stem)

    items[:] = [item for item in items if not is_needless(item)]


@pytest.fixture(scope="module")
def local(backend, tmp_path_factory):
    """An installation without accounts."""
    with Site(tmp_path_factory.mktemp("local"), **backend()) as site:
        yield site


@pytest.fixture(scope="module")
def api(local):
    return local.client()


@pytest.fixture(scope="module")
def lab(backend, tmp_path_factory):
    """An installation behind a proxy, with accounts."""
    with Site(tmp_path_factory.mktemp("lab"), public_url=PUBLIC_URL, **backend()) as site:
        yield site
