"""Outside tables: the default beside the release, BOSS, FLOP and the empty graph."""

from math import nan

from benchmarks import cases
from benchmarks.jobs import Case
from benchmarks.runs import Runs, Sample, mean
from benchmarks.section import Section, counted, number, share, shd_range

_OURS = {"nedag": "NEDAG", "release": "0.1.0"}
_LEARNERS = _OURS | {"boss": "BOSS", "flop": "FLOP"}
_GROUPS = {
    "Mean SHD ÷ true edges, sampled networks": cases.SAMPLED,
    "Mean SHD ÷ true edges, measured tables": cases.MEASURED,
    "Mean SHD ÷ true edges, all nine": cases.KNOWN_GRAPHS,
}
_MOST_SHD = {"suite-danube": 30, "suite-child": 10, "suite-insurance": 32}
_SLOW_SECONDS = 3


def graphs(runs: Runs) -> Section:
    section = Section()
    for kind, group in {"Sampled network": cases.SAMPLED, "Measured table": cases.MEASURED}.items():
        rows = [_graph_row(runs, section, case) for case in group]
        section.table([kind, *_LEARNERS.values(), "Empty graph", "Target"], rows)
    rows = []
    for name, group in _GROUPS.items():
        samples = [runs.get(learner, *group, seeds=1) for learner in _LEARNERS]
        aim, ours = "", samples[0]
        if group == cases.KNOWN_GRAPHS:
            aim = section.target(f"Suite: {name}", relative_shd(ours), ours.complete, high=0.45)
        rows.append([name, *map(_relative_range, samples), aim])
    section.table(["", *_LEARNERS.values(), "Target"], rows)
    return section


def _graph_row(runs: Runs, section: Section, case: Case) -> list[str]:
    samples = [runs.get(learner, case, seeds=1) for learner in _LEARNERS]
    ours, before = samples[:2]
    label, aim = cases.LABELS[case], ""
    if before.found:
        most = min(max(1.25 * before.mean(), before.mean() + 2), _MOST_SHD.get(case.source, 1e9))
        aim = section.target(f"Suite: SHD of {label}", ours.mean(), ours.complete, high=int(most))
    empty = number(runs.get("empty", case, seeds=1).mean(), 0)
    return [label, *(_timed(shd_range(sample, 0), sample) for sample in samples), empty, aim]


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
    section = Section()
    section.table(["Edges, and how many run against the order", *_LEARNERS.values()], rows)
    pairs = [runs.get(learner, *cases.PAIRS, seeds=1) for learner in _OURS]
    cells = [counted(share([v == "c" for v in "".join(s.values("verdicts"))]), s) for s in pairs]
    section.table(["50 Tübingen pairs", *_OURS.values()], [["Arrows that point right", *cells]])
    return section


def _against(sample: Sample) -> str:
    """An undirected edge is listed both ways. It counts once, and never as against the order."""
    for record in sample.records:
        verdicts = dict(zip(map(tuple, record["edges"]), record["verdicts"], strict=True))
        wrong = sum(v == "r" and (j, k) not in verdicts for (k, j), v in verdicts.items())
        return f"{len(set(map(frozenset, verdicts)))}, {wrong} against,"
    return counted(number(nan), sample)


def suite_speed(runs: Runs) -> Section:
    ours, before = (runs.get(learner, *cases.SUITE, seeds=1) for learner in _OURS)
    old = {job.case: record["cpu_seconds"] for job, record in before.found.items()}
    new = {job.case: record["cpu_seconds"] for job, record in ours.found.items() if job.case in old}
    gains = {case: old[case] / new[case] for case in new if old[case] > _SLOW_SECONDS}
    section, complete = Section(), len(new) == len(cases.SUITE)
    total = sum(old[case] for case in new) / (sum(new.values()) or nan)
    aim = section.target("Suite: summed time against 0.1.0", total, complete, low=10, unit="×")
    sums = [number(sum(times.values()) or nan) for times in (old, new)]
    rows = [["All 13 tables", *sums, number(total, unit="×"), aim]]
    if gains:
        worst = min(gains, key=gains.__getitem__)
        name = f"Suite: least gain of a table that took over {_SLOW_SECONDS} s"
        aim = section.target(name, gains[worst], complete, low=4, unit="×")
        cells = number(old[worst]), number(new[worst]), number(gains[worst], unit="×")
        rows.append([f"The slow table that gained least, {cases.LABELS[worst]}", *cells, aim])
    section.table(["CPU seconds", "0.1.0", "NEDAG", "Gain", "Target"], rows)
    return section


def headline(runs: Runs) -> Section:
    """The README's table."""
    peers, rows = ("boss", "flop"), []
    for name, group in {
        "Three measured tables: a river, a production line, fMRI": cases.MEASURED,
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
    return section
