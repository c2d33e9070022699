"""pyproject.toml names what the code imports, and constraints.txt pins it."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
# We read icons from the first. SQLAlchemy and Starlette import the others for us.
LOADED_BY_NAME = {"pygraphviz", "lucide", "psycopg", "python-multipart"}


def requirements(lines):
    return {canonicalize_name(wanted.name): wanted for wanted in map(Requirement, lines)}


def imported_modules():
    for root in ("backend", "worker", "frontend"):
        for path in (ROOT / root).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module


def test_the_dependencies_are_exactly_what_the_code_imports():
    packages = {module.partition(".")[0] for module in imported_modules()}
    outside = {name for name in packages - sys.stdlib_module_names if not name.startswith("nedag")}
    providers = packages_distributions()
    used = {canonicalize_name(providers[name][0]) for name in outside}
    assert used | LOADED_BY_NAME == set(requirements(PROJECT["dependencies"]))


def test_every_dependency_is_pinned_inside_its_range():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = requirements(line for line in lines if line and not line.startswith("#"))
    extras = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
    for name, wanted in requirements(PROJECT["dependencies"] + extras).items():
        (pin,) = pins[name].specifier
        assert pin.version in wanted.specifier, name
