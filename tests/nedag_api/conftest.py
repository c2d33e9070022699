"""Whatever uses `backend` runs twice: on SQLite alone, and on PostgreSQL with Redis."""

import pytest

from tests.support.site import PUBLIC_URL, Site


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
