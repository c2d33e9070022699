"""These checks come before the database, so one backend is enough."""

import json
import re

import pytest
from starlette.websockets import WebSocketDisconnect

from tests.support.site import PUBLIC_URL, Site, refusal

JSON = {"Content-Type": "application/json"}
WRITES = ["/api/v1/projects", "/_dash-update-component"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = {"max_upload_mb": 0.5, "max_json_mb": 0.1, "max_archive_mb": 0.5}
    with Site(tmp_path_factory.mktemp("guard"), **limits) as site:
        yield site


@pytest.fixture(scope="module")
def client(site):
    return site.client()


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("proxied"), public_url=PUBLIC_URL) as site:
        yield site


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/api/v1/health"])
@pytest.mark.parametrize(
    "host",
    ["other.test", "localhost.other.test", "127.0.0.1.other.test", "a@localhost", "0.0.0.0", ""],
)
def test_a_foreign_host_is_refused(site, client, path, host):
    assert refusal(client.get(site.url + path, headers={"Host": host})) == (400, "foreign_host")


@pytest.mark.parametrize("host", ["localhost:8050", "LOCALHOST", "127.0.0.1:9000", "[::1]:8050"])
def test_any_loopback_name_and_port_is_ours(client, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/projects", json={}, headers=headers).status_code == 201


@pytest.mark.parametrize("path", WRITES)
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "http://127.0.0.1:8050.other.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "https://other.test/page"},
    ],
)
def test_a_cross_site_write_is_refused(site, client, path, headers):
    before = site.rows()
    assert refusal(client.post(site.url + path, json={}, headers=headers)) == (403, "cross_site")
    assert site.rows() == before


def test_a_link_from_another_site_opens_but_cannot_be_read_by_it(site, client):
    page = client.get(site.url, headers={"Origin": "https://other.test"})
    assert page.text == "the page"
    assert "access-control-allow-origin" not in page.headers
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_the_public_url_sets_the_host_and_the_origin(proxied):
    user = proxied.user()

    def create(**headers):
        return user.post("/projects", json={}, headers=headers)

    assert create(Origin=PUBLIC_URL).status_code == 201
    assert create(Origin=PUBLIC_URL, Host="127.0.0.1:8050").status_code == 201
    assert refusal(create(Origin="http://nedag.test")) == (403, "cross_site")
    assert refusal(create(Origin="https://sub.nedag.test")) == (403, "cross_site")
    assert refusal(create(Host="other.test")) == (400, "foreign_host")


def test_loopback_gets_no_trust_behind_a_proxy(proxied):
    headers = {"Host": "127.0.0.1:8050", "X-Forwarded-For": "127.0.0.1"}
    nobody = proxied.client(client=("127.0.0.1", 4000))
    assert refusal(nobody.get("/projects", headers=headers)) == (401, "login_required")


def test_another_address_requires_accounts_and_answers_to_numbers(tmp_path):
    with Site(tmp_path, host="0.0.0.0") as site:
        nobody = site.client()
        assert refusal(nobody.get("/projects", headers={"Host": "192.0.2.7:8050"}))[0] == 401
        assert refusal(nobody.get("/projects", headers={"Host": "other.test"}))[0] == 400


def test_nobody_sees_only_the_login_page(proxied):
    nobody = proxied.client()
    assert nobody.get(f"{PUBLIC_URL}/login").status_code == 200
    assert nobody.get(f"{PUBLIC_URL}/assets/base.css").status_code == 200
    wanted = nobody.get(f"{PUBLIC_URL}/projects/7/results?run=1")
    assert wanted.headers["location"] == "/login?next=/projects/7/results%3Frun%3D1"
    assert nobody.get(f"{PUBLIC_URL}//other.test").headers["location"] == "/login?next=/other.test"
    for path in ("/_dash-layout", "/_dash-dependencies", "/api/v1/no-such-route"):
        assert refusal(nobody.get(PUBLIC_URL + path)) == (401, "login_required")
    assert nobody.get(f"{PUBLIC_URL}/assets/%2e%2e/_dash-layout").status_code == 303
    assert refusal(nobody.post(f"{PUBLIC_URL}/assets/x")) == (401, "login_required")


def test_websockets_are_closed(client):
    with pytest.raises(WebSocketDisconnect), client.websocket_connect("/socket"):
        pass


@pytest.mark.parametrize("path", ["/datasets", "/projects/import"])
def test_a_large_file_is_refused(site, client, path):
    before = site.rows()
    response = client.post(path, files={"file": ("big.csv", b"1,2\n" * 300_000)})
    assert refusal(response) == (413, "too_large")
    assert "0.5 MB" in response.json()["error"]["message"]
    assert site.rows() == before


def test_the_upload_limit_counts_the_file_alone(client):
    just_over = b"a,b\n" + b"1,2\n" * (1 << 17)
    assert refusal(client.post("/datasets", files={"file": ("t.csv", just_over)}))[0] == 413


@pytest.mark.parametrize(
    ("path", "media_type"),
    [("/projects", "application/json"), ("/datasets", "multipart/form-data; boundary=b")],
)
def test_a_body_of_undeclared_length_is_limited_too(client, path, media_type):
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
    chunks = iter([start, *[b"1,2\n" * 50_000] * 8])
    response = client.post(path, content=chunks, headers={"Content-Type": media_type})
    assert "content-length" not in response.request.headers
    assert refusal(response) == (413, "too_large")


def test_large_json_is_refused_even_when_labelled_as_a_form(client):
    body = json.dumps({"name": "x" * 400_000})
    for media_type in ("application/json", "multipart/form-data; boundary=b"):
        response = client.post("/projects", content=body, headers={"Content-Type": media_type})
        assert refusal(response) == (413, "too_large")


@pytest.mark.parametrize("path", WRITES)
@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("[" * 101 + "]" * 101, "json_too_deep"),
        ("[" * 40_000 + "]" * 40_000, "json_too_deep"),
        ('{"name": ', "invalid_json"),
        ('{"name": NaN}', "invalid_json"),
        ('{"name": 1e999}', "invalid_json"),
        ('{"name": "\\ud800"}', "invalid_json"),
        ("1" * 5000, "invalid_json"),
        (b'{"name": "\xff"}', "invalid_json"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_troublesome_json_is_refused(site, client, path, body, code):
    assert refusal(client.post(site.url + path, content=body, headers=JSON)) == (422, code)


def test_json_with_too_many_values_is_refused(proxied):
    response = proxied.user().post("/layout", json={"names": [], "edges": [1] * 200_001})
    assert refusal(response) == (413, "too_large")


def test_the_frameworks_own_errors_have_our_shape(client):
    assert refusal(client.get("/nothing")) == (404, "not_found")
    assert refusal(client.get("/runs/a%0Ab")) == (404, "not_found")
    assert refusal(client.put("/projects")) == (405, "method_not_allowed")
    assert refusal(client.post("/datasets")) == (422, "invalid_request")
    no_boundary = {"Content-Type": "multipart/form-data"}
    assert refusal(client.post("/datasets", content="x", headers=no_boundary))[0] == 400
    mistyped = client.post("/projects", json={"nmae": "x"})
    assert refusal(mistyped) == (422, "invalid_request")
    assert "nmae" in mistyped.json()["error"]["message"]
    assert "Content-Type" in client.post("/projects", content="{}").json()["error"]["message"]


def test_the_openapi_page_needs_no_other_host(site, client):
    page = client.get("/docs").text
    assert "://" not in page
    addresses = re.findall(r"""(?:href=|src=|url: )["']([^"']+)""", page)
    assert len(addresses) == 4
    assert all(client.get(site.url + address).is_success for address in addresses)
