"""What programs can rely on, described as plain data, and what changed between two descriptions.

Each `broken_*` function lists the breaks from `then` to `now`. An addition is no break.
"""

import argparse
import dataclasses
import inspect
import re
from pkgutil import resolve_name
from typing import get_args
from unittest.mock import patch

from pydantic import BaseModel

from nedag_cli.main import main

MADE_BY_FUNCTIONS = ("Table", "FittedModel")
REQUIRED = "required"


def documented(docs):
    """The stable names that the manual lists, and every word that it shows as code."""
    pages = [page for page in docs.glob("*.md") if page.stem not in ("developing", "benchmarks")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    stable = text.partition("## What stays stable")[2].partition("\n#")[0]
    rows = [re.findall(r"`([\w.]+)`", row) for row in stable.splitlines() if row[:3] == "| `"]
    return {
        "names": [f"{module}:{name}" for module, *names in rows for name in names],
        "words": sorted(set(re.findall(r"[A-Za-z_]\w*", code))),
    }


def signatures(names, words):
    """For each name, and each documented attribute on from it: {parameter: [position, default]}.

    A class that is only returned is known by the way to it, so it may move or be renamed.
    """
    found = {}

    def visit(path, thing, within):
        found[path] = {}
        if inspect.isroutine(thing):
            found[path], thing = _parameters(thing), thing.__annotations__.get("return")
        for kind in _our_classes(thing):
            if kind not in within and ((kind is thing and path in names) or kind not in named):
                for name, member in _attributes(kind).items():
                    if name in words:
                        visit(f"{path}.{name}", member, {*within, kind})

    things = {name: resolve_name(name) for name in names}
    named = set(things.values())
    for name, thing in things.items():
        visit(name, thing, set())
        if inspect.isclass(thing) and thing.__name__ not in MADE_BY_FUNCTIONS:
            found[name] = _parameters(thing)
    return {
        path: {name: how for name, how in taken.items() if name in words or how[1] == REQUIRED}
        for path, taken in found.items()
    }


def _our_classes(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("nedag"):
        return [hint]
    return [kind for inner in get_args(hint) for kind in _our_classes(inner)]


def _attributes(kind):
    """Methods as they are; fields and properties as their types."""
    found = {}
    for base in (base for base in kind.__mro__ if base.__module__.startswith("nedag")):
        for name in vars(base):
            member = getattr(kind, name, None)
            if getter := getattr(member, "fget", None) or getattr(member, "func", None):
                found[name] = getter.__annotations__.get("return")
            elif inspect.isroutine(member):
                found[name] = member
    if issubclass(kind, BaseModel):
        return found | {name: field.annotation for name, field in kind.model_fields.items()}
    return found | inspect.get_annotations(kind)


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
