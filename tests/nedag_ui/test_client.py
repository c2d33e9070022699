import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import flask
import pytest

from nedag_ui.client import Api, ApiError
from tests.support.processes import free_port


class Echo(BaseHTTPRequestHandler):
    """Answers with the request's headers, and tries to set a cookie."""

    def do_GET(self):
        refused = {"error": {"code": "not_found", "message": "No such thing.", "details": {}}}
        found = self.path == "/api/v1/echo"
        self.send_response(200 if found else 404)
        self.send_header("Set-Cookie", "session=someone-else; Path=/")
        self.end_headers()
        self.wfile.write(json.dumps(dict(self.headers) if found else refused).encode())


@pytest.fixture(scope="module")
def api():
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Api(f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def caller(**headers):
    return flask.Flask(__name__).test_request_context(headers=headers)


def test_only_the_present_callers_credentials_are_sent(api):
    with caller(Cookie="session=ada", Authorization="Bearer t", Origin="http://localhost"):
        sent = api.get("/echo")
    assert (sent["Cookie"], sent["Authorization"]) == ("session=ada", "Bearer t")
    assert "Origin" not in sent
    with caller():
        assert not {"Cookie", "Authorization"} & set(api.get("/echo"))


def test_a_refusal_keeps_its_message(api):
    with caller(), pytest.raises(ApiError, match="No such thing") as refusal:
        api.get("/other")
    assert (refusal.value.status, refusal.value.code) == (404, "not_found")


def test_a_server_that_is_away_gets_a_plain_message():
    with caller(), pytest.raises(ApiError, match="did not answer"):
        Api(f"http://127.0.0.1:{free_port()}").get("/echo")
