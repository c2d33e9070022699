"""The broker's address, its encryption and its file."""

import sqlite3
from contextlib import closing

import pytest

from nedag.errors import NedagError
from nedag_store.broker import Broker
from nedag_store.config import Config
from tests.support.processes import free_port
from tests.support.services import Redis
from tests.support.tls import self_signed


def reach(**settings):
    with closing(Broker(Config(**settings))) as broker:
        broker.ensure_reachable()
        assert broker.wake("run")
        return broker.backlog()


def test_rediss_checks_the_certificate_and_the_name(tmp_path):
    certificate, key = self_signed(tmp_path)
    redis, port = Redis(tmp_path), str(free_port())
    redis.command += ["--tls-port", port, "--tls-auth-clients", "no"]
    redis.command += ["--tls-cert-file", certificate, "--tls-key-file", key]
    trusting = f"?ssl_ca_certs={certificate}"
    with redis:
        assert reach(broker_url=f"rediss://127.0.0.1:{port}/0{trusting}") == 1
        for url in (f"rediss://127.0.0.1:{port}/0", f"rediss://localhost:{port}/0{trusting}"):
            with pytest.raises(NedagError, match=r"certificate verify failed.*ssl_ca_certs"):
                reach(broker_url=url)


@pytest.mark.parametrize("name", ["BROKER_URL", "BROKER_WRITE_URL", "CONFIG_MODULE", "LOADER"])
def test_another_programs_celery_settings_are_ignored(name, tmp_path, monkeypatch):
    monkeypatch.setenv(f"CELERY_{name}", f"redis://127.0.0.1:{free_port()}/0")
    assert reach(data_dir=tmp_path) == 1


@pytest.mark.parametrize("sound_bytes", [0, 100, 4096, 3 * 4096])
def test_a_damaged_file_is_made_again(sound_bytes, tmp_path, used_file):
    junk = b"junk" * ((len(used_file) - sound_bytes) // 4)
    (tmp_path / "broker.sqlite").write_bytes(used_file[:sound_bytes] + junk)
    assert reach(data_dir=tmp_path) == 1


@pytest.fixture(scope="module")
def used_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    assert (reach(data_dir=folder), reach(data_dir=folder)) == (1, 2)
    with closing(sqlite3.connect(folder / "broker.sqlite")) as connection:
        connection.execute("PRAGMA wal_checkpoint")
    return (folder / "broker.sqlite").read_bytes()
