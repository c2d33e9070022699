"""`nedag differ`: the links that differ between two groups of rows."""

import argparse
import sys

from nedag.settings import Settings
from nedag_cli import learn
from nedag_cli.inputs import harmless, tell


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "test which links differ between two groups"
    parser = subparsers.add_parser("differ", help=about, description=f"{about}, and print JSON")
    add = parser.add_argument
    add("--group", metavar="COLUMN", required=True, help="the column that names the groups")
    add("--levels", nargs=2, metavar=("A", "B"), default=[], help="two of them, if it has more")
    learn.add_inputs(parser)
    parser.set_defaults(run=run, out=[], **dict.fromkeys(Settings.model_fields))


def run(args: argparse.Namespace) -> int:
    from nedag.run.differ import compare_groups
    from nedag.run.warm import ensure_compiled

    table, imported, _, _ = learn.inputs_of(args)
    ensure_compiled(lambda progress: print(progress.stage, file=sys.stderr))
    found = compare_groups(
        table.dataset(), args.group, imported.knowledge if imported else None, args.levels
    )
    tell(found.notices)
    print(harmless(found.sentence), file=sys.stderr)
    # People publish this, and notices and curves show single rows.
    text = found.model_dump_json(
        indent=2, exclude={"notices": True, "links": {"__all__": {"curves"}}}
    )
    sys.stdout.buffer.write(text.encode() + b"\n")
    return 0
