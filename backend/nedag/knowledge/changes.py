"""Says in words what a change did to knowledge."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field

from nedag.knowledge.facts import Facts, Key
from nedag.knowledge.model import USUAL_CONFIDENCE
from nedag.notices import listed

_KINDS = {"required": "required", "initial": "guessed", "forbidden": "forbidden"}
_BEARINGS = {"causes": "an effect of", "hidden": "an effect of an unmeasured cause of"}


class Change(BaseModel):
    """Each list holds one phrase for each thing."""

    id: str | None = Field(None, description="Null on a dry run.")
    summary: str = ""
    added: list[str] = []
    replaced: list[str] = []
    removed: list[str] = []
    skipped: list[str] = Field([], description="Other work that stays, in spite of the change.")


def describe_change(
    before: Facts, after: Facts, kept: Iterable[Key] = (), said: Iterable[Key] = ()
) -> Change:
    """`kept` are the facts that the change would have altered, and did not. `said` it wrote."""
    old, new = _Wording(before), _Wording(after)
    subjects: dict[Key, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for key in before.values | after.values:
        if before[key] == after[key] or (key[0] == "rank" and None in (before[key], after[key])):
            continue
        was, now = old.phrases(key), new.phrases(key)
        gone, come = subjects[("pair", *sorted(key[1:])) if key[0] in _LINES else key]
        gone += [phrase for item, phrase in was.items() if item not in now]
        come += [phrase for item, phrase in now.items() if item not in was]
    change = Change()
    for gone, come in subjects.values():
        if gone and come:
            change.replaced += [f"{listed(gone)} by {listed(come)}"] if gone != come else []
        else:
            change.added += come
            change.removed += gone
    for key in dict.fromkeys(kept):
        phrases = new.phrases(key, USUAL_CONFIDENCE if key[0] == "confidence" else None)
        change.skipped += [f"{phrase} stays" for phrase in phrases.values()]
    lists = {"Replaced": change.replaced, "Removed": change.removed, "Added": change.added}
    sentences = [f"{verb} {listed(phrases, 3)}." for verb, phrases in lists.items() if phrases]
    if not sentences:
        again = [phrase for key in said if key[0] in STATED for phrase in new.phrases(key).values()]
        moved = before.positions() != after.positions()
        sentences = [f"Confirmed {listed(again, 3)}."] if again else ["Moved variables."] * moved
    change.summary = " ".join(sentences) or "Nothing changed."
    return change


_LINES = ("edge", "undirected", "hidden")
STATED = (*_LINES, "selected", "home")


class _Wording:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.numbers = {tier: number for number, tier in enumerate(facts.ranks(), 1)}

    def phrases(self, key: Key, usual: float | None = None) -> dict[Any, str]:
        """A phrase for each thing that a fact holds."""
        value = self.facts.values.get(key, usual)
        if value is None:
            return {}
        match key:
            case ("edge", source, target):
                return {kind: f"{_KINDS[kind]} {source} → {target}" for kind in value}
            case ("home", name):
                return {tier: f"{name} in {self._tier(tier)}" for tier in value}
            case ("selected", node, name):
                return {how: f"{_BEARINGS[how]} {name} on {node} (selection)" for how in value}
            case ("undirected", a, b):
                phrase = f"a guessed link of {a} and {b}"
            case ("hidden", a, b):
                phrase = f"an unmeasured cause of {a} and {b}"
            case ("confidence", source, target):
                phrase = f"{100 * value:g}% confidence in {source} → {target}"
            case ("signs", source, target):
                phrase = f"a {'rising' if value > 0 else 'falling'} effect of {source} on {target}"
            case ("tier", tier):
                phrase = self._tier(tier)
            case ("rank", tier):
                phrase = f"place {self.numbers[tier]} of {self.facts['name', tier] or 'a tier'}"
            case ("name", tier):
                phrase = f'the name "{value}" of tier {self.numbers[tier]}'
            case ("closed", tier):
                phrase = f"the ban on edges inside {self._tier(tier)}"
            case ("uncaused", tier):
                phrase = f"the ban on edges into {self._tier(tier)}"
            case _:
                return {}
        return {value: phrase}

    def _tier(self, tier: str) -> str:
        name = self.facts["name", tier]
        return f"tier {self.numbers[tier]}" + (f" ({name})" if name else "")
