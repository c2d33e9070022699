"""`nedag effect`: answer a question. A graph is learned only to hint, or to be written."""

import argparse
import sys
from functools import reduce
from typing import Any

from nedag_cli import learn
from nedag_cli.inputs import harmless, tell


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "estimate what one variable does to another"
    parser = subparsers.add_parser("effect", help=about, description=f"{about}, and print JSON")
    add = parser.add_argument
    add("--exposure", metavar="X", required=True, help="the variable that would be changed")
    add("--outcome", metavar="Y", help="the variable that may respond (default: each later one)")
    add("--from", dest="from_", metavar="A", help="default: X's first level or first quartile")
    add("--to", metavar="B", help="default: its next level or third quartile")
    add("--by", metavar="Z", help="also answer for each level of this earlier variable")
    add("--level", metavar="L", help="the level of Y whose risk is wanted (default: its last)")
    for flag, meaning in (
        ("--before", "a variable that came before X"),
        ("--after", "a variable that X may affect"),
        ("--through", "a mediator, to split the effect by"),
    ):
        add(flag, metavar="NAME", action="append", help=f"{meaning}; may be repeated")
    add(
        "--among",
        choices=["all", "exposed", "overlap"],
        help="whose effect (default: all, where the rows allow)",
    )
    add("--instrument", metavar="NAME", help="estimate with this variable as an instrument")
    add("--horizon", metavar="T", type=float, help="compare a follow-up up to this time")
    learn.add_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from pydantic import TypeAdapter

    from nedag.ask import answer_effect, answer_effects, question_of
    from nedag.effect_answer import EffectAnswer, EffectQuestion
    from nedag.result import Result
    from nedag_cli.outputs import write_outputs

    keys = {key: getattr(args, key) for key in EffectQuestion.model_fields}
    keys = {key: value for key, value in keys.items() if value is not None}
    plan, outputs = learn.planned(args)

    def answered(result: Result | None) -> list[EffectAnswer]:
        if args.outcome is None:
            return answer_effects(plan.dataset, plan.knowledge, keys, result)
        return [answer_effect(plan.dataset, plan.knowledge, question_of(keys), result)]

    answers = answered(None)
    if (unplaced := any(answer.unplaced for answer in answers)) or outputs:
        outcome = learn.learned(plan)
        answers = answered(outcome.result) if unplaced else answers
    else:
        tell(plan.dataset.notices)
    if not answers:
        print(harmless(f"Every other variable comes before {args.exposure}."), file=sys.stderr)
    for answer in answers:
        for sentence in (answer.sentence, *(other.sentence for other in answer.alternatives)):
            print(harmless(sentence), file=sys.stderr)
        tell(notice for notice in answer.notices if notice.message not in answer.sentence)
    printed = answers if args.outcome is None else answers[0]
    sys.stdout.buffer.write(TypeAdapter(Any).dump_json(printed, indent=2, by_alias=True) + b"\n")
    if outputs:
        result = reduce(Result.with_effect, answers, outcome.result)
        write_outputs(result, outcome.model, outputs, args.columns)
    return 0
