"""The breaks between two OpenAPI schemas. A request may take more, and an answer may give more."""

from collections import defaultdict
from math import inf

_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def broken_routes(then, now, words):
    """Of an answer, only the keys among the manual's `words` are promised."""
    for path, methods in then["paths"].items():
        for method, old in methods.items():
            route, new = f"{method.upper()} {path}", now["paths"].get(path, {}).get(method)
            if new is None:
                yield f"{route} is gone"
                continue
            for found in (
                _broken_request(_places(then, _request(old)), _places(now, _request(new))),
                _broken_answer(_places(then, _answers(old)), _places(now, _answers(new)), words),
            ):
                yield from (f"{route}: {each}" for each in found)


def _request(operation):
    """Parameters and body, as one object's schema."""
    given = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", [])}
    body = operation.get("requestBody", {})
    given |= {kind: body | content for kind, content in body.get("content", {}).items()}
    return {
        "properties": {name: each["schema"] for name, each in given.items()},
        "required": [name for name, each in given.items() if each.get("required")],
    }


def _answers(operation):
    return {
        "properties": {
            f"{status} {kind}": content.get("schema", {})
            for status, answer in operation["responses"].items()
            for kind, content in answer.get("content", {"": {}}).items()
        }
    }


def _places(document, schema):
    """Every place in a value, with the schemas that it may meet and whether it must be there."""
    places = defaultdict(lambda: {"kinds": [], "required": False, "default": None})

    def visit(schema, place, within):
        places[place]["default"] = schema.get("default", places[place]["default"])
        if name := schema.get("$ref"):
            if name not in within:
                visit(
                    document["components"]["schemas"][name.split("/")[-1]], place, {*within, name}
                )
        elif choices := schema.get("anyOf") or schema.get("oneOf"):
            tags = schema.get("discriminator", {}).get("mapping", {})
            for tag, name in tags.items():
                visit({"$ref": name}, (*place, tag), within)
            for choice in [] if tags else choices:
                visit(choice, place, within)
        else:
            places[place]["kinds"].append(schema)
            inner = schema.get("properties", {}) | dict(enumerate(schema.get("prefixItems", [])))
            if isinstance(rest := schema.get("items", schema.get("additionalProperties")), dict):
                inner["*"] = rest
            for key, each in inner.items():
                places[*place, str(key)]["required"] = key in schema.get("required", [])
                visit(each, (*place, str(key)), within)

    visit(schema, (), set())
    return dict(places)


def _broken_request(then, now):
    for place, old in then.items():
        if place not in now:
            yield f"no longer takes {'.'.join(place)}"
        elif not all(any(_covers(n, kind) for n in now[place]["kinds"]) for kind in old["kinds"]):
            yield f"takes less in {'.'.join(place)}"
        elif old["default"] not in (None, now[place]["default"]):
            yield f"changed the default of {'.'.join(place)}"
    for place, new in now.items():
        if new["required"] and place[:-1] in then and not then.get(place, {}).get("required"):
            yield f"now requires {'.'.join(place)}"


def _covers(new, old):
    def values(schema):
        return [schema["const"]] if "const" in schema else schema.get("enum")

    return (
        new.get("type") in (None, old.get("type"), {"integer": "number"}.get(old.get("type")))
        and all(new.get(key, -inf) <= old.get(key, -inf) for key in _LOWER)
        and all(new.get(key, inf) >= old.get(key, inf) for key in _UPPER)
        and (not values(new) or set(values(old) or [None]) <= set(values(new)))
    )


def _broken_answer(then, now, words):
    def types(place):
        return {kind.get("type") for kind in place["kinds"]}

    for place, old in then.items():
        if not all(key in words or not key.isidentifier() for key in place):
            continue
        if place not in now or old["required"] > now[place]["required"]:
            yield f"may leave out {'.'.join(place)}"
        elif None not in types(old) and not types(now[place]) <= types(old):
            yield f"gives another type in {'.'.join(place)}"
