import pytest

from nedag.errors import NedagError
from nedag_store.config import Config


def test_arguments_win_over_the_environment(tmp_path):
    environ = {"NEDAG_PORT": "1", "NEDAG_DATA_DIR": str(tmp_path), "NEDAG_PUBLIC_URL": ""}
    config = Config.from_env(environ, port=2, data_dir=None)
    assert (config.port, config.data_dir, config.public_url) == (2, tmp_path, None)


@pytest.mark.parametrize(
    ("given", "required"),
    [
        ({}, False),
        ({"host": "localhost"}, False),
        ({"host": "::1"}, False),
        ({"host": "0.0.0.0"}, True),
        ({"host": ""}, True),
        ({"host": "lab.test"}, True),
        ({"public_url": "http://localhost:8050"}, True),
    ],
)
def test_accounts_are_required_beyond_loopback(given, required):
    assert Config(**given).requires_accounts is required


@pytest.mark.parametrize(
    ("given", "origin"),
    [("HTTPS://Lab.Test:443/", "https://lab.test"), ("http://[::1]:81", "http://[::1]:81")],
)
def test_the_public_url_is_spelled_as_an_origin(given, origin):
    assert Config(public_url=given).public_url == origin


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NEDAG_PUBLIC_URL", "lab.test"),
        ("NEDAG_PUBLIC_URL", "https://lab.test/nedag"),
        ("NEDAG_PUBLIC_URL", "https://lab.test:port"),
        ("NEDAG_MAX_UPLOAD_MB", "many"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(NedagError, match=name):
        Config.from_env({name: value})


def test_a_plain_postgresql_url_gets_our_driver():
    assert Config(database_url="postgres://u@h/d").database == "postgresql+psycopg://u@h/d"
