"""Whatever uses `backend` runs twice: on SQLite alone, and on PostgreSQL with Redis."""

import pytest

from tests.support.processes import free_port
from tests.support.services import Postgres, Redis
from tests.support.site import PUBLIC_URL, Site


@pytest.fixture(scope="session")
def lab_services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    with Postgres(folder) as postgres, Redis(folder) as redis:
        yield postgres, redis


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def backend(request):
    """Gives the settings for a new, empty installation."""
    if request.param == "sqlite":
        return dict
    postgres, redis = request.getfixturevalue("lab_services")
    return lambda: {"database_url": postgres.new_database(), "broker_url": redis.url}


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


@pytest.fixture(autouse=True)
def _no_downloads(monkeypatch):
    monkeypatch.setenv("NEDAG_SACHS_URL", f"http://127.0.0.1:{free_port()}/sachs")
