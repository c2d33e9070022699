"""A program written against a release keeps working."""

import copy
import json
from functools import partial
from pathlib import Path

import pytest

from tests.release import surface
from tests.release.routes import broken_routes
from tests.support.site import Site


def promised(name):
    return json.loads((Path(__file__).with_name("promised") / f"{name}.json").read_bytes())


COMPARE = {
    "signatures": surface.broken_signatures,
    "commands": surface.broken_commands,
    "openapi": partial(broken_routes, words=set(promised("documented")["words"])),
}


def test_every_documented_name_is_where_it_was_and_takes_what_it_took():
    now = surface.signatures(**promised("documented"))
    assert list(COMPARE["signatures"](promised("signatures"), now)) == []


def test_every_command_takes_what_it_took():
    assert list(COMPARE["commands"](promised("commands"), surface.commands())) == []


def test_every_route_takes_and_gives_what_it_did(tmp_path):
    with Site(tmp_path) as site:
        assert list(COMPARE["openapi"](promised("openapi"), site.api.openapi())) == []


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
        ("signatures", "nedag:Result.edges.strength", None, True),
        ("commands", "nedag user add", None, True),
        ("commands", "nedag learn/--seed", None, True),
        ("commands", "nedag learn/--seed/required", True, True),
        ("commands", "nedag learn/--method/choices", ["auto"], True),
        ("commands", "nedag learn/--method/choices", ["auto", "paper", "new"], False),
        ("openapi", f"{SCHEMAS}/Curve/properties/mean", None, True),
        ("openapi", f"{SCHEMAS}/Curve/properties/source/type", "integer", True),
        ("openapi", f"{SCHEMAS}/Curve/properties/x_label", None, False),
        ("openapi", f"{SCHEMAS}/Curve/properties/new", {"type": "string"}, False),
        ("openapi", f"{SCHEMAS}/NewRun/properties/settings", None, True),
        ("openapi", f"{SCHEMAS}/NewRun/required", ["dataset_id", "settings"], True),
        ("openapi", f"{SCHEMAS}/Draws/properties/draws/maximum", 10, True),
        ("openapi", f"{SCHEMAS}/Draws/properties/draws/maximum", 1000, False),
        ("openapi", f"{SCHEMAS}/Settings/properties/noise/enum", ["flexible"], True),
    ],
)
def test_these_checks_tell_a_break_from_an_addition(name, place, value, breaks):
    then = promised(name)
    inner = now = copy.deepcopy(then)
    *path, last = place.split("/")
    for key in path:
        inner = inner[key]
    if value is None:
        del inner[last]
    else:
        inner[last] = value
    assert any(COMPARE[name](then, now)) == breaks
