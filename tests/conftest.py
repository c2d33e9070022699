import gc
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import processes
from tests.support.services import Postgres, Redis

pytest.register_assert_rewrite("tests.faults.either_set_up", "tests.support.installation")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip what needs a browser or a server")


def pytest_configure(config):
    if config.getoption("quick"):
        processes.Process.allowed = False
        config.option.reportchars = "fE"


def pytest_collection_finish():
    """The libraries stay loaded, and each full collection would take a second to walk them."""
    gc.freeze()


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path.name in ("browser", "faults")) or None


@pytest.fixture(scope="session")
def lab_services(tmp_path_factory):
    """One PostgreSQL and one Redis for all tests. A test that stops one starts it again."""
    folder = tmp_path_factory.mktemp("services")
    with Postgres(folder) as postgres, Redis(folder) as redis:
        yield postgres, redis


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def backend(request):
    """Gives the settings for a new, empty installation: on SQLite, then PostgreSQL and Redis."""
    if request.param == "sqlite":
        return dict
    postgres, redis = request.getfixturevalue("lab_services")
    return lambda: {"database_url": postgres.new_database(), "broker_url": redis.new_database()}


@pytest.fixture(scope="session")
def shared_data():
    """The folder of third-party data sets, which is not part of this repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data sets in ../shared/data are absent")
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_public_downloads():
    """Point the Sachs example at a port of our own that answers nothing, in child processes too."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("NEDAG_SACHS_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/sachs.txt")
        yield
