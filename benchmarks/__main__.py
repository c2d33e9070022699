"""Run the benchmarks that have no stored result yet, and print their tables and missed targets."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from benchmarks import report
from benchmarks.peers import PEERS
from benchmarks.problems import DATA
from benchmarks.runner import run
from benchmarks.runs import Runs
from benchmarks.store import Store
from benchmarks.tables import TABLES

_HERE = Path(__file__).resolve().parent


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    store = Store(options.results)
    names = [name for name in TABLES if name in options.tables]
    if "all" in options.tables:
        names = [name for name in TABLES if name != "speed" or name in names]
    jobs = []
    for name in names:
        TABLES[name](runs := Runs(store))
        # Seed by seed, so that a table cut short has all its rows.
        jobs += sorted(runs.asked, key=lambda job: job.seed)
    jobs = [job for learner in options.only for job in jobs if job.family == learner]
    if options.redo:
        store.forget(jobs)
    jobs = [job for job in jobs if job.seed < options.seeds and not store.get(job)]
    if jobs:
        report.note_packages(options.results)
    failed = run(jobs, store, options.data, options.jobs)
    known = report.sections(store)
    for name in names:
        print(f"\n## {name}", *known[name].blocks, sep="\n\n")
    if "report" in options.tables:
        report.write(store, options.docs / "docs/benchmarks.md", options.docs / "README.md")
        names = list(known)
    for name in names:
        for target in known[name].missed:
            print(f"Missed in {name}: {target}")
    if failed:
        print(f"\n{len(failed)} jobs failed. The same command tries them again.")
    return 1 if failed else 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add, learners = parser.add_argument, ["nedag", "paper", *PEERS]
    add(
        "tables",
        nargs="+",
        choices=[*TABLES, "all", "report"],
        metavar="TABLE",
        help=f"{', '.join(TABLES)}; all, for all but speed; "
        "report, which rewrites the page, prints every missed target and runs nothing",
    )
    add("--only", nargs="+", choices=learners, default=["nedag"], help="whose runs (nedag)")
    add("--redo", action="store_true", help="first forget those learners' runs in these tables")
    add("--seeds", type=_positive, default=10, help="run only the first SEEDS seeds")
    add("--jobs", type=_positive, default=1, help="runs at a time; timings always run alone")
    add("--data", type=Path, default=DATA, help="the folder of outside data")
    add("--results", type=Path, default=_HERE / "results", help="the folder of raw results")
    add("--docs", type=Path, default=_HERE.parent, help="where README.md and docs/ are")
    return parser


if __name__ == "__main__":
    # Every job runs in a child process, which reads these as it starts.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    raise SystemExit(main())
