"""What programs can rely on, described as plain data, and what changed between two descriptions.

Each `broken_*` function lists the breaks from `then` to `now`. An addition is no break.
"""

import argparse
import dataclasses
import inspect
from importlib import import_module
from pkgutil import resolve_name
from unittest.mock import patch

from pydantic import BaseModel

from nedag_cli.main import main

PACKAGES = ("nedag", "nedag.formats", "nedag.tables", "nedag.fitted", "nedag.metrics")
# What those packages' functions take and give, at the paths where it is defined.
OTHER_NAMES = {
    "nedag.compare": "Comparison compare_graphs",
    "nedag.dataset": "Dataset Variable",
    "nedag.errors": "NedagError",
    "nedag.estimator": "NedagGP",
    "nedag.fitted.answers": "Absence Curve Effect Range Residuals WhatIf",
    "nedag.knowledge": "Conflict Knowledge KnowledgeCheck check_knowledge parse_knowledge",
    "nedag.notices": "Notice",
    "nedag.progress": "Progress",
    "nedag.result": "Disagreement Edge NearMiss Node Question Result RunRecord Stability",
    "nedag.settings": "Settings",
}
MADE_BY_FUNCTIONS = ("Table", "FittedModel")
REQUIRED = "required"


def public_names():
    found = {package: import_module(package).__all__ for package in PACKAGES}
    found |= {module: names.split() for module, names in OTHER_NAMES.items()}
    return [f"{module}:{name}" for module, names in found.items() for name in names]


def members(owner):
    """The public methods and properties that a class has from our own code."""
    ours = [base for base in owner.__mro__ if base.__module__.startswith("nedag")]
    kinds = (classmethod, staticmethod, property)
    return [
        name
        for base in ours
        for name, member in vars(base).items()
        if not name.startswith(("_", "model_"))
        and (inspect.isfunction(member) or isinstance(member, kinds))
    ]


def signatures(paths):
    """For each path that exists, and each member: {parameter: [position, default]}."""
    found = {}
    for path in paths:
        try:
            thing = resolve_name(path)
        except (ImportError, AttributeError):
            continue
        takes = callable(thing) and path.split(":")[1] not in MADE_BY_FUNCTIONS
        found[path] = _parameters(thing) if takes else {}
        if inspect.isclass(thing):
            found |= signatures(f"{path}.{name}" for name in members(thing))
    return found


def _parameters(thing):
    if inspect.isclass(thing) and issubclass(thing, BaseModel):
        return {
            name: [
                None,
                REQUIRED
                if field.is_required()
                else _shown(field.get_default(call_default_factory=True)),
            ]
            for name, field in thing.model_fields.items()
        }
    return {
        name: [
            position if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else None,
            REQUIRED if parameter.default is parameter.empty else _shown(parameter.default),
        ]
        for position, (name, parameter) in enumerate(inspect.signature(thing).parameters.items())
    }


def _shown(default):
    is_record = isinstance(default, BaseModel) or dataclasses.is_dataclass(default)
    return type(default).__name__ if is_record else repr(default)


def broken_signatures(then, now):
    for path, old in then.items():
        if path not in now:
            yield f"{path} is gone"
            continue
        for name, (position, default) in old.items():
            if name not in now[path]:
                yield f"{path} lost {name}"
            elif position is not None and now[path][name][0] != position:
                yield f"{path} moved {name}"
            elif default not in (REQUIRED, now[path][name][1]):
                yield f"{path} changed the default of {name}"
        for name, (_, default) in now[path].items():
            if name not in old and default == REQUIRED:
                yield f"{path} now requires {name}"


def commands():
    """For each command: {flag or position: how it is parsed}."""
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        parse.return_value = argparse.Namespace(run=lambda _: 0)
        main([])
    return dict(_commands("nedag", parse.call_args.args[0]))


def _commands(command, parser):
    flags = {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _commands(f"{command} {name}", inner)
            continue
        position = f"argument {sum(not flag.startswith('-') for flag in flags) + 1}"
        for flag in action.option_strings or [position]:
            flags[flag] = {
                "values": action.nargs,
                "repeats": isinstance(action, argparse._AppendAction),
                "default": repr(action.default),
                "choices": list(action.choices) if action.choices else None,
                REQUIRED: action.required,
            }
    yield command, flags


def broken_commands(then, now):
    for command, old in then.items():
        if command not in now:
            yield f"{command} is gone"
            continue
        for flag, was in old.items():
            if not (new := now[command].get(flag)):
                yield f"{command} lost {flag}"
            elif (
                (new["values"], new["default"]) != (was["values"], was["default"])
                or new["repeats"] < was["repeats"]
                or _fewer(was["choices"], new["choices"])
            ):
                yield f"{command} changed {flag}"
        for flag, new in now[command].items():
            if new[REQUIRED] and not old.get(flag, {}).get(REQUIRED):
                yield f"{command} now requires {flag}"


def _fewer(then, now):
    """None means that anything goes."""
    return now is not None and (then is None or not set(then) <= set(now))
