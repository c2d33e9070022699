"""`nedag inspect`: show how a table is read, and what the checks find."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nedag_cli.inputs import add_table_arguments, given_reading, harmless, tell

if TYPE_CHECKING:
    from nedag.tables import TableSummary

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "  ": "wide gaps"}


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "show how a table is read, and check it"
    parser = subparsers.add_parser("inspect", help=about, description=about)
    add_table_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from nedag.tables import read_table

    summary = read_table(args.data, given_reading(args), args.data.name).summary()
    if args.json:
        sys.stdout.buffer.write(f"{summary.model_dump_json(indent=2)}\n".encode())
        return 0
    text = "\n".join(map(harmless, [*_overview(summary), "", *_columns(summary)]))
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    tell(summary.notices)
    return 0


def _overview(summary: "TableSummary") -> Iterator[str]:
    guesses = summary.guesses
    yield (
        f"Rows: {summary.rows:,} ({summary.complete_rows:,} complete). "
        f"Columns: {len(summary.columns):,} ({summary.variables:,} used)."
    )
    if guesses.program:
        yield f"Read as a file of {guesses.program}."
        return
    facts = [f'sheet "{guesses.sheet}"' if guesses.sheet else f"{guesses.encoding} text"]
    if guesses.separator:
        facts.append(f"separated by {_SEPARATORS.get(guesses.separator, guesses.separator)}")
    facts.append("decimal commas" if guesses.decimal == "," else "decimal points")
    facts.append(f"header in row {guesses.header_row}" if guesses.header_row else "no header")
    facts += ["variables in rows"] if guesses.transpose else []
    yield f"Read as {', '.join(facts)}."
    if len(summary.sheets) > 1:
        yield f"Sheets: {', '.join(summary.sheets)}."


def _columns(summary: "TableSummary") -> Iterator[str]:
    rows = [("Column", "Kind", "Used", "Missing", "Mean", "")]
    for column in summary.columns:
        mean = "" if column.mean is None else f"{column.mean:.6g}"
        used = "yes" if column.used else "no"
        remark = column.reason or column.transform or ""
        rows.append((column.name, column.kind, used, f"{column.missing:,}", mean, remark))
    width = min(40, max(len(row[0]) for row in rows))
    for name, kind, used, missing, mean, remark in rows:
        yield f"{name:<{width}}  {kind:<11}  {used:<4}  {missing:>9}  {mean:>12}  {remark}".rstrip()
