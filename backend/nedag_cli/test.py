"""`nedag test`: does a drawn diagram fit the table?"""

import argparse
import sys

from nedag.errors import NedagError
from nedag_cli import learn
from nedag_cli.inputs import harmless, tell


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "test whether a diagram fits a table"
    parser = subparsers.add_parser("test", help=about, description=f"{about}, and print JSON")
    parser.add_argument(
        "--unlinked",
        metavar="NAME",
        action="append",
        default=[],
        help="a variable that belongs in the diagram but has no edge; may be repeated",
    )
    learn.add_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from nedag.run.plan import plan_run
    from nedag.trust.claims import check_diagram
    from nedag_cli.outputs import write_outputs

    table, imported, settings, outputs = learn.inputs_of(args)
    if imported is None:
        raise NedagError("invalid_knowledge", "Give the diagram to test with --knowledge.")
    dataset = table.dataset()
    test = check_diagram(dataset, imported.knowledge, [*imported.unlinked, *args.unlinked])
    tell(() if outputs else dataset.notices)
    print(harmless(test.sentence), file=sys.stderr)
    tell(test.notices)
    sys.stdout.buffer.write(test.model_dump_json(indent=2).encode() + b"\n")
    if outputs:
        outcome = learn.learned(plan_run(dataset, imported.knowledge, settings))
        outcome.result.graph.diagram_test = test
        write_outputs(outcome.result, outcome.model, outputs, args.columns)
    return 0
