import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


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
