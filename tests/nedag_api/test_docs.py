"""docs/api.md stays true."""

import re
from pathlib import Path

from nedag_api.app import ROUTERS
from nedag_api.errors import STATUS_OF

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_it_lists_exactly_the_routes_that_exist():
    routes = [route for router in ROUTERS for route in router.routes]
    real = {(method, route.path) for route in routes for method in route.methods}
    assert set(re.findall(r"^\| `([A-Z]+) (/\S*)` \|", MANUAL, re.MULTILINE)) == real


def test_it_gives_each_error_code_its_status():
    rows = re.findall(r"^\| (\d{3}) \| (.*)", MANUAL, re.MULTILINE)
    listed = {code: int(status) for status, row in rows for code in re.findall(r"`(\w+)`", row)}
    assert {code: status for code, status in listed.items() if status != 422} == STATUS_OF
