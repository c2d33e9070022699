"""A program written against a release keeps working."""

import copy

import pytest

from tests.release import surface
from tests.release.routes import broken_routes
from tests.support.site import Site


def test_every_public_name_is_where_it_was_and_takes_what_it_took(frozen):
    then = frozen("signatures")
    assert list(surface.broken_signatures(then, surface.signatures(then))) == []


def test_every_command_takes_what_it_took(frozen):
    assert list(surface.broken_commands(frozen("commands"), surface.commands())) == []


def test_every_route_takes_and_gives_what_it_did(frozen, tmp_path):
    with Site(tmp_path) as site:
        assert list(broken_routes(frozen("openapi"), site.api.openapi())) == []


COMPARE = {
    "signatures": surface.broken_signatures,
    "commands": surface.broken_commands,
    "openapi": broken_routes,
}
SCHEMAS = "components/schemas"


@pytest.mark.parametrize(
    ("name", "place", "value", "breaks"),
    [
        ("signatures", "nedag:read_table", None, True),
        ("signatures", "nedag:NedagGP/seed", None, True),
        ("signatures", "nedag:NedagGP/seed", [2, "0"], True),
        ("signatures", "nedag:NedagGP/seed", [1, "1"], True),
        ("signatures", "nedag:NedagGP/new", [None, "required"], True),
        ("signatures", "nedag:NedagGP/new", [None, "0"], False),
        ("commands", "nedag user add", None, True),
        ("commands", "nedag learn/--seed", None, True),
        ("commands", "nedag learn/--seed/required", True, True),
        ("commands", "nedag learn/--method/choices", ["auto"], True),
        ("commands", "nedag learn/--method/choices", ["auto", "paper", "new"], False),
        ("openapi", f"{SCHEMAS}/Curve/properties/mean", None, True),
        ("openapi", f"{SCHEMAS}/Curve/properties/source/type", "integer", True),
        ("openapi", f"{SCHEMAS}/Curve/properties/new", {"type": "string"}, False),
        ("openapi", f"{SCHEMAS}/NewRun/properties/settings", None, True),
        ("openapi", f"{SCHEMAS}/NewRun/required", ["dataset_id", "settings"], True),
        ("openapi", f"{SCHEMAS}/Draws/properties/draws/maximum", 10, True),
        ("openapi", f"{SCHEMAS}/Draws/properties/draws/maximum", 1000, False),
        ("openapi", f"{SCHEMAS}/Settings/properties/noise/enum", ["flexible"], True),
    ],
)
def test_these_checks_tell_a_break_from_an_addition(frozen, name, place, value, breaks):
    then = frozen(name)
    inner = now = copy.deepcopy(then)
    *path, last = place.split("/")
    for key in path:
        inner = inner[key]
    if value is None:
        del inner[last]
    else:
        inner[last] = value
    assert any(COMPARE[name](then, now)) == breaks
