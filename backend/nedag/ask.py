"""Ask about an effect. The library, the command and the routes all come through here."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from nedag.basis import basis_of
from nedag.dataset import Dataset
from nedag.effect_answer import EffectAnswer, EffectQuestion, Value
from nedag.effects.answer import answer
from nedag.effects.question import variable_of
from nedag.effects.roles import roles_of
from nedag.errors import checked, invalid
from nedag.knowledge import Knowledge, ensure_consistent, parse_knowledge
from nedag.notices import Notice, listed
from nedag.result import Result
from nedag.run.plan import Data, table_for
from nedag.settings import Settings

_MOST_OUTCOMES = 30
_LISTS = ("before", "after", "through")


@checked
def estimate_effect(
    data: Data | Dataset,
    knowledge: Knowledge | dict[str, Any] | None,
    exposure: str,
    outcome: str,
    from_: Value | None = None,
    to: Value | None = None,
    *,
    result: Result | None = None,
    **more: Any,
) -> EffectAnswer:
    """What moving `exposure` does to `outcome`. It needs no learned graph.

    `more` are the other keys of a question. A `result` hints at where unplaced variables belong.
    """
    dataset = data if isinstance(data, Dataset) else table_for(data, Settings()).dataset()
    question = question_of(
        {"exposure": exposure, "outcome": outcome, "from_": from_, "to": to, **more}
    )
    return answer_effect(dataset, parse_knowledge(knowledge), question, result)


def question_of(keys: Mapping[str, Any]) -> EffectQuestion:
    """Raises a `NedagError` for a key or value that a question cannot have."""
    lone = {k: [v] for k, v in keys.items() if k in _LISTS and isinstance(v, str)}
    try:
        return EffectQuestion.model_validate({**keys, **lone})
    except ValidationError as error:
        raise invalid("question", error) from None


def answer_effect(
    dataset: Dataset, knowledge: Knowledge, question: EffectQuestion, result: Result | None = None
) -> EffectAnswer:
    """The answer to one question. `result` may have been learned from other data or knowledge."""
    known = ensure_consistent(knowledge, dataset.drawn, dataset.left_out)
    for variable in dataset.drawn:
        if variable.event and question.outcome == variable.event:  # the two are one outcome
            question = question.model_copy(update={"outcome": variable.name, "level": None})
    found = answer(_with_factors(dataset), known, question, result)
    found.basis = basis_of(dataset.checksum, dataset.reading, knowledge)
    return found


def answer_effects(
    dataset: Dataset, knowledge: Knowledge, keys: Mapping[str, Any], result: Result | None = None
) -> list[EffectAnswer]:
    """For each variable after the exposure, or else each unplaced one. `keys` name no outcome."""
    known = ensure_consistent(knowledge, dataset.drawn, dataset.left_out)
    asked = question_of({**keys, "outcome": ""})
    roles = roles_of(dataset, known, asked.exposure, None, asked.before, asked.after)
    roles = [
        r for r in roles if r.name not in asked.through and not variable_of(dataset, r.name).lag
    ]
    later = [r for r in roles if r.place == "after"] or [r for r in roles if r.place == "unplaced"]
    dataset, answers = _with_factors(dataset), []
    for role in later[:_MOST_OUTCOMES]:
        horizon = asked.horizon if variable_of(dataset, role.name).event else None
        own = asked.model_copy(update={"outcome": role.name, "level": None, "horizon": horizon})
        answers.append(answer_effect(dataset, knowledge, own, result))
    if rest := [role.name for role in later[_MOST_OUTCOMES:]]:
        message = f"Not answered, as there are so many: {listed(rest)}. Name each as the outcome."
        answers[0].notices.append(Notice(code="more_outcomes", message=message, public=True))
    return answers


def _with_factors(dataset: Dataset) -> Dataset:
    if not dataset.hidden_factors:
        return dataset
    from nedag.search.factors import with_factors  # only they need the compiled search

    return with_factors(dataset)
