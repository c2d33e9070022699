"""`nedag effect`: learn a graph, and answer one question with it."""

import argparse
import sys

from nedag_cli import learn
from nedag_cli.inputs import harmless, tell


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "estimate what one variable does to another"
    parser = subparsers.add_parser("effect", help=about, description=f"{about}, and print JSON")
    add = parser.add_argument
    add("--exposure", metavar="X", required=True, help="the variable that would be changed")
    add("--outcome", metavar="Y", required=True, help="the variable that may respond")
    add("--from", dest="from_", metavar="A", help="default: X's first level or first quartile")
    add("--to", metavar="B", help="default: its next level or third quartile")
    add("--by", metavar="Z", help="also answer for each level of this earlier variable")
    add("--level", metavar="L", help="the level of Y whose risk is wanted (default: its last)")
    learn.add_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from nedag.effects import EffectQuestion, estimate_effect
    from nedag.effects.question import Asked
    from nedag_cli.outputs import write_outputs

    question = EffectQuestion(
        **{k: v for k, v in vars(args).items() if k in EffectQuestion.model_fields}
    )
    plan, outputs = learn.planned(args)
    Asked.of(plan.dataset, question)  # so that a mistyped name wastes no run
    outcome = learn.learned(plan)
    answer = estimate_effect(plan.dataset, outcome.result, question)
    print(harmless(answer.sentence), file=sys.stderr)
    tell(answer.notices)
    sys.stdout.buffer.write(answer.model_dump_json(indent=2).encode() + b"\n")
    if outputs:
        write_outputs(outcome.result.with_effect(answer), outcome.model, outputs, args.columns)
    return 0
