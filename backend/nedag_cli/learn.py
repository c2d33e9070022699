"""`nedag learn`: from a table and knowledge to a graph, with no server."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from nedag.errors import NedagError, invalid
from nedag.progress import Progress
from nedag.settings import Settings
from nedag_cli.inputs import add_table_arguments, given_reading, read_small_file, tell

if TYPE_CHECKING:
    from nedag.formats.settling import Imported
    from nedag.run.conduct import Outcome
    from nedag.run.plan import Plan
    from nedag.tables import Reading, Table


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "learn a graph from a table"
    parser = subparsers.add_parser("learn", help=about, description=about)
    add_arguments(parser)
    parser.set_defaults(run=run)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """The table, how to read it, and the knowledge."""
    add_table_arguments(parser)
    add = parser.add_argument
    add(
        "--knowledge",
        metavar="FILE",
        type=Path,
        help="what you know: JSON, Tetrad, DAGitty, GraphML, SIF, or a list of edges or tiers",
    )
    add(
        "--edges-as",
        choices=["initial", "required", "forbidden"],
        help="what that file's edges are, if it does not say (default: initial)",
    )
    add("--cause-column", metavar="HEADING", help="the causes, if that file's headings do not say")
    add("--aliases", metavar="FILE", type=Path, help="two columns: a variable, and its name there")
    add("--via", metavar="N", type=int, default=0, help="link through up to N unmeasured names")
    add(
        "--log",
        metavar="COLUMN|skewed",
        action="append",
        help="take the logarithm of a column, or of all skewed ones; may be repeated",
    )
    add("--condition", metavar="COLUMN", help="the column that names each row's experiment")
    add("--targets", metavar="FILE", type=Path, help="the variables that each experiment set")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of a run, which `nedag effect` takes too."""
    add_inputs(parser)
    add = parser.add_argument
    add(
        "--out",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a .json, .graphml, .cyjs, .dot, .dagitty, .csv, .svg, .png, .pdf, .docx, .table.csv "
        "or .html file to write; may be repeated (default: print JSON)",
    )
    add("--columns", type=int, choices=[1, 2], default=2, help="a PDF figure's width (default: 2)")
    add("--method", choices=["auto", "paper"], help="paper is the published one (default: auto)")
    add("--edges", metavar="E", type=int, help="how many edges the paper's method keeps")
    add(
        "--detail",
        choices=["main", "balanced", "all"],
        help="main links only, or every detectable link (default: balanced)",
    )
    add("--noise", choices=["flexible", "gaussian"], help="the noise's shape (default: flexible)")
    add("--likelihood", choices=["fast", "exact"], help="exact is far slower (default: fast)")
    add("--stability", metavar="DRAWS", type=int, help="learn again on this many subsamples")
    add("--seed", metavar="N", type=int, help="the random seed (default: 0)")


def run(args: argparse.Namespace) -> int:
    from nedag_cli.outputs import write_outputs

    plan, outputs = planned(args)
    outcome = learned(plan)
    write_outputs(outcome.result, outcome.model, outputs, args.columns)
    return 0


def planned(args: argparse.Namespace) -> "tuple[Plan, dict[Path, str]]":
    """The checked run, and the format of each file to write."""
    from nedag.run.plan import plan_run

    table, imported, settings, outputs = inputs_of(args)
    return plan_run(table, imported.knowledge if imported else None, settings), outputs


def inputs_of(
    args: argparse.Namespace,
) -> "tuple[Table, Imported | None, Settings, dict[Path, str]]":
    """The table, the knowledge file as it was read, the settings and the files to write."""
    from nedag.run.plan import table_for
    from nedag_cli.outputs import check_outputs

    settings = _settings(args)
    inputs = [args.data, args.reading, args.knowledge, args.aliases, args.targets]
    outputs = check_outputs(args.out, inputs)
    table = table_for(args.data, settings, _reading(args))
    table.ensure_usable()
    return table, _imported(args, table), settings, outputs


def learned(plan: "Plan") -> "Outcome":
    """Learn, with the notices and a progress bar on standard error."""
    tell(plan.dataset.notices)
    outcome = _learn(plan)
    result = outcome.result
    tell(notice for notice in result.graph.notices if notice not in plan.dataset.notices)
    print(
        f"Edges: {len(result.edges)}. Variables: {len(result.nodes)}. "
        f"Rows: {result.graph.rows_used:,}. Time: {result.graph.seconds:.1f} s.",
        file=sys.stderr,
    )
    return outcome


def _settings(args: argparse.Namespace) -> Settings:
    given = {name: getattr(args, name) for name in Settings.model_fields}
    if args.method == "paper" and args.edges is None:
        message = "The paper's method keeps a fixed number of edges. Give it with --edges."
        raise NedagError("invalid_settings", message)
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise invalid("settings", error) from None


def _reading(args: argparse.Namespace) -> "Reading":
    from nedag.tables.targets import read_experiments

    reading = given_reading(args)
    if args.condition is not None:
        reading = reading.patched({"condition": args.condition})
    if args.targets:
        if reading.condition is None:
            message = "--targets needs --condition, the column that names each row's experiment."
            raise NedagError("invalid_reading", message)
        given = read_experiments(read_small_file(args.targets))
        reading = reading.patched(dict.fromkeys(given)).patched(given)
    if args.condition is not None and not reading.all_targets():
        message = "--condition needs --targets, a file that says what each experiment set."
        raise NedagError("invalid_reading", message)
    return reading


def _imported(args: argparse.Namespace, table: "Table") -> "Imported | None":
    from nedag.formats import import_knowledge, read_aliases
    from nedag.formats.importing import MAX_DATABASE_BYTES
    from nedag.knowledge import Knowledge, ensure_consistent
    from nedag.knowledge.check import nameable

    if args.knowledge is None:
        for option in ("edges_as", "cause_column", "aliases", "via"):
            if getattr(args, option):
                message = f"--{option.replace('_', '-')} needs a file: add --knowledge."
                raise NedagError("invalid_knowledge", message)
        return None
    variables = table.variables()
    names = nameable(variables, table.left_out())
    content = read_small_file(args.knowledge, MAX_DATABASE_BYTES)
    aliases = read_aliases(read_small_file(args.aliases), names) if args.aliases else []
    imported = import_knowledge(
        content,
        args.knowledge.name,
        names,
        args.edges_as,
        aliases=aliases,
        via=args.via,
        cause_column=args.cause_column,
    )
    if imported.unmatched:  # the check tells a mistyped name from a column that is left out
        mentioned = Knowledge(tiers=[[item.name for item in imported.unmatched]])
        ensure_consistent(mentioned, variables, table.left_out())
    tell(imported.notices)
    return imported


def _learn(plan: "Plan") -> "Outcome":
    from tqdm import tqdm

    with tqdm(
        desc="Starting",
        total=1000,
        bar_format="{percentage:3.0f}%|{bar:30}| {elapsed}  {desc}",
        miniters=0,
        mininterval=0.1 if sys.stderr.isatty() else 5,  # a log file needs fewer
    ) as bar:
        from nedag.run.perform import perform

        def show(progress: Progress) -> None:
            # The compiler gives no news for a minute, so its stage must show at once.
            bar.set_description_str(progress.stage, refresh=progress.fraction == 0)
            bar.update(max(0, int(1000 * progress.fraction) - bar.n))

        outcome = perform(plan, show, _cores())
        show(Progress(stage="Done", fraction=1))
    return outcome


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
