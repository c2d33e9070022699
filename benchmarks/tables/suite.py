"""Outside tables: the default beside BOSS, FLOP and the empty graph."""

from math import nan

from benchmarks import cases
from benchmarks.chances import calibrate
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import ABSENT, Section, counted, number, share, shd_range
from benchmarks.tables.chances import bands_of

_LEARNERS = {"nedag": "NEDAG", "boss": "BOSS", "flop": "FLOP"}
# Each kind of table, with the most SHD for each true edge.
_KINDS = {"Sampled": (cases.SAMPLED, 0.28), "Measured": (cases.MEASURED, 0.775)}


def graphs(runs: Runs) -> Section:
    section, rows = Section(), []
    for kind, (group, most) in _KINDS.items():
        for case in group:
            samples = [runs.get(learner, case, seeds=1) for learner in _LEARNERS]
            empty = number(runs.get("empty", case, seeds=1).mean(), 0)
            rows.append([cases.LABELS[case], *(_timed(shd_range(s, 0), s) for s in samples), empty])
        name = f"{kind}, mean SHD ÷ true edges"
        samples = [runs.get(learner, *group, seeds=1) for learner in _LEARNERS]
        section.target(name, relative_shd(samples[0]), samples[0].complete, high=most)
        rows.append([f"**{name}**", *map(_relative_range, samples), "1"])
    section.table(["SHD and CPU time", *_LEARNERS.values(), "Empty graph"], rows)
    return section


def _timed(text: str, sample: Sample) -> str:
    return f"{text} in {sample.mean('cpu_seconds'):.1f} s" if sample.found else text


def relative_shd(sample: Sample, field: str = "shd") -> float:
    """The empty graph scores 1."""
    return mean([r[field] / (r["correct"] + r["reversed"] + r["missing"]) for r in sample.records])


def _relative_range(sample: Sample) -> str:
    ends = (number(relative_shd(sample, field), 2) for field in ("shd_lenient", "shd"))
    return counted(" to ".join(dict.fromkeys(ends)), sample)


def orders(runs: Runs) -> Section:
    rows = []
    for case in cases.ORDERED:
        samples = [runs.get(learner, case, seeds=1) for learner in _LEARNERS]
        rows.append([cases.LABELS[case], *(_timed(_against(s), s) for s in samples)])
    pairs = runs.get("nedag", *cases.PAIRS, seeds=1)
    right = counted(share([verdict == "c" for verdict in "".join(pairs.values("verdicts"))]), pairs)
    rows.append(["50 Tübingen pairs", f"{right} point right", "", ""])
    section = Section()
    section.table(["Edges, and how many run against the order", *_LEARNERS.values()], rows)
    return section


def _against(sample: Sample) -> str:
    """An undirected edge is listed both ways. It counts once, and never as against the order."""
    for record in sample.records:
        verdicts = dict(zip(map(tuple, record["edges"]), record["verdicts"], strict=True))
        wrong = sum(v == "r" and (j, k) not in verdicts for (k, j), v in verdicts.items())
        return f"{len(set(map(frozenset, verdicts)))}, {wrong} against,"
    return counted(number(nan), sample)


def headline(runs: Runs) -> Section:
    """The README's table."""
    peers, rows = ("boss", "flop"), []
    for name, group in {
        "Eight measured tables: a river, factories, fMRI, services, genes": cases.MEASURED,
        "A real device, the light tunnel": [cases.TUNNEL],
        "Real cell signalling (Sachs), logged": [cases.SACHS_SKEWED],
        "Six tables sampled from published networks": cases.SAMPLED,
        "Our simulation: curves, 20 variables": [cases.GP],
        "Our simulation: interactions, 20 variables": [cases.MLP],
    }.items():
        seeds = cases.SEEDS if group[0].d else 1
        theirs = [cases.SACHS.varied("logged")] if group == [cases.SACHS_SKEWED] else group
        samples = [runs.get("nedag", *group, seeds=seeds)]
        samples += [runs.get(peer, *theirs, seeds=seeds) for peer in peers]
        rows.append([name, *map(_relative_range, samples)])
    section = Section()
    section.table(["Data", "NEDAG", "BOSS", "FLOP"], rows)
    claims, rows = calibrate(runs).claims, []
    for kind in ("Measured tables", "Sampled networks"):
        for model in ("link", "direction"):
            bands = bands_of(claims, kind, model).itertuples()
            cells = {band: f"{said:.0%} → {real:.0%} of {n}" for band, said, real, n in bands}
            rows.append([f"{kind}, {model}s", *(cells.get(band, ABSENT) for band in range(3))])
    section.blocks.append(
        "Each edge's chances, as stated and as they held on a table left out of their fit:"
    )
    section.table(["Stated → real", "Under 70%", "70 to 90%", "90% or more"], rows)
    return section
