"""What an expert's guesses earn when they are right, and cost when they are wrong."""

from benchmarks import cases
from benchmarks.jobs import Hints
from benchmarks.runs import Runs
from benchmarks.section import Section, counted, number


def guesses(runs: Runs) -> Section:
    """Half the wrong guesses reverse a true edge, and half join variables that have none."""
    section, rows = Section(), []
    sachs = [runs.get("nedag", cases.SACHS_SKEWED, seeds=1, hints=Hints(guessed=g)) for g in (0, 1)]
    for what, field, most in [("SHD", "shd", 8), ("reversed edges", "reversed", 0)]:
        name, (plain, guessed) = f"Sachs, the true graph guessed: {what}", sachs
        section.target(name, guessed.mean(field), guessed.complete, high=most)
        rows.append([name, number(plain.mean(field)), number(guessed.mean(field))])

    name, plain = (
        "Suite, half the true edges guessed: mean SHD",
        runs.get("nedag", *cases.KNOWN_GRAPHS, seeds=1),
    )
    half = runs.get("nedag", *cases.KNOWN_GRAPHS, seeds=2, hints=Hints(guessed=0.5))
    ratio = half.mean() / plain.mean()
    section.target(name, ratio, plain.complete and half.complete, high=0.75, unit="×")
    after = counted(f"{number(half.mean())}, {number(ratio, 2, '×')}", half)
    rows.append([name, number(plain.mean()), after])

    name = "Additive GP, ten wrong guesses: SHD"
    plain, wrong = (runs.get("nedag", cases.GP, hints=Hints(wrong=count)) for count in (0, 10))
    added = wrong.mean() - plain.mean()
    section.target(name, added, plain.complete and wrong.complete, high=1, unit=" more")
    rows.append([name, number(plain.mean()), counted(number(wrong.mean()), wrong)])
    section.table(["", "Without guesses", "With them"], rows)
    return section
