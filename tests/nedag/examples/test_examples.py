import hashlib
import io
import ssl
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import certifi
import pandas as pd
import pytest

from nedag.errors import NedagError
from nedag.examples import list_examples, load_example
from nedag.examples.download import cached_download
from nedag.examples.simulate import simulate
from tests.support.tls import self_signed

CONTENT = b"a\tb\n1\t2\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@contextmanager
def serving(folder, tls=None):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_bundled_table_is_the_generators_and_says_that_it_is_simulated(tmp_path):
    file_name, content, knowledge = load_example("simulated", tmp_path)
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(content)), simulate(), check_dtype=False)
    assert set(knowledge.names()) == set(simulate())
    assert "simulated" in file_name
    assert "simulated" in list_examples()[0].title


def test_an_unknown_example_lists_the_real_ones(tmp_path):
    with pytest.raises(NedagError, match='"simulated", "screen" and "sachs"'):
        load_example("../secret", tmp_path)


def test_a_download_is_kept_and_a_damaged_copy_is_fetched_again(tmp_path):
    (tmp_path / "public.txt").write_bytes(CONTENT)
    kept = tmp_path / "cache" / "kept.txt"
    with serving(tmp_path) as address:
        assert cached_download(f"{address}/public.txt", CHECKSUM, kept) == CONTENT
        kept.write_bytes(CONTENT[:3])
        assert cached_download(f"{address}/public.txt", CHECKSUM, kept) == CONTENT
    assert cached_download(f"{address}/public.txt", CHECKSUM, kept) == CONTENT


def test_a_download_needs_none_of_the_systems_certificates(tmp_path, monkeypatch):
    (tmp_path / "public.txt").write_bytes(CONTENT)
    tls = self_signed(tmp_path)
    with serving(tmp_path, tls) as address:
        fetch = partial(cached_download, f"{address}/public.txt", CHECKSUM, tmp_path / "kept.txt")
        with pytest.raises(NedagError, match="certificate verify failed"):
            fetch()
        monkeypatch.setattr(certifi, "where", lambda: tls[0])
        assert fetch() == CONTENT


def test_a_wrong_file_a_missing_one_and_no_network_are_each_explained(tmp_path, monkeypatch):
    (tmp_path / "login.html").write_text("Welcome to the hotel's network")
    cache = tmp_path / "cache"

    def failure(url):
        monkeypatch.setenv("NEDAG_SACHS_URL", url)
        with pytest.raises(NedagError) as caught:
            load_example("sachs", cache)
        return caught.value.message

    with serving(tmp_path) as address:
        assert "checksum" in failure(f"{address}/login.html")
        assert "not found" in failure(f"{address}/gone.txt")
    assert "is online" in failure(f"{address}/login.html")
    assert not cache.exists()


def test_sachs_is_the_observational_rows(tmp_path, monkeypatch, shared_data):
    with serving(shared_data / "sachs") as address:
        monkeypatch.setenv("NEDAG_SACHS_URL", f"{address}/sachs.2005.continuous.txt")
        content = load_example("sachs", tmp_path).content
    monkeypatch.setenv("NEDAG_SACHS_URL", (tmp_path / "sachs.2005.continuous.txt").as_uri())
    assert load_example("sachs", tmp_path / "another cache").content == content
    expected = pd.read_csv(shared_data / "sachs" / "observational.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(content), sep="\t"), expected)
