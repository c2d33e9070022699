"""Which logarithms were taken, and which would help."""

from collections.abc import Iterator

import numpy as np

from nedag.notices import Notice, listed
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field
from nedag.tables.variables.transforms import remedy_for_skew


def skew(study: Study) -> Iterator[Notice]:
    """A column whose scale the user has set is left alone."""
    reading, parts = study.reading, set(study.reading.composition)
    fields = [field for field in study.used if field.name not in parts]
    open_fields = [f for f in fields if not f.transform and f.name not in reading.transforms]
    remedies = {field.name: remedy_for_skew(field) for field in open_fields}
    logged = [f for f in fields if "log" in (f.transform, remedies.get(f.name))]
    alike = _alike(logged, [field for field in open_fields if not remedies[field.name]])
    for transform, formula in (("log", "the logarithm"), ("log1p", "log(1 + x)")):
        if done := [field.name for field in fields if field.transform == transform]:
            message = f"Took {formula} of {listed(done, 20)}. Results for them are on that scale."
            yield info(f"{transform}_taken", message, done, public=True)
        if skewed := [name for name, remedy in remedies.items() if remedy == transform]:
            zeros = ", with zeros as counts have" if transform == "log1p" else ""
            fixes = {f"Take {formula}": {"transforms": dict.fromkeys(skewed, transform)}}
            if alike and not zeros:
                everyone = dict.fromkeys([*skewed, *alike], "log")
                fixes[f"Also of {listed(alike, 3)}, to treat them alike"] = {"transforms": everyone}
            yield warning(
                "skewed_counts" if zeros else "skewed",
                f"Strongly skewed to the right{zeros}: {listed(skewed, 12)}. A few large values "
                f"can then decide the graph. Consider taking {formula}.",
                skewed,
                fixes,
                public=True,
            )
    if alike and "log" not in remedies.values():
        yield warning(
            "unlike_scales",
            f"No logarithm was taken of {listed(alike)}, unlike {len(logged)} columns with values "
            "like theirs. Mixed scales bend effects that are straight, which can add edges.",
            alike,
            {"Treat them alike": {"transforms": dict.fromkeys(alike, "log")}},
            public=True,
        )
    signed = [f.name for f in open_fields if f.kind == "numeric" and f.measured]
    if reading.log_all and signed:
        message = f"No logarithm was taken of {listed(signed)}, for their negative values."
        yield info("no_logarithm", message, signed, public=True)
    if reading.log_skewed and not any(field.transform == "log" for field in fields):
        message = "No logarithm was taken, as no positive column is strongly skewed."
        yield info("nothing_skewed", message, public=True)


def _alike(logged: list[Field], others: list[Field]) -> list[str]:
    """Positive columns on the scale of the logged ones, where those are two thirds of them all."""
    if len(logged) < 3:
        return []
    low, high = min(np.nanmin(f.values) for f in logged), max(np.nanmax(f.values) for f in logged)
    fine = [f for f in others if f.measured and f.distinct > 10 and np.nanmin(f.values) > 0]
    alike = [field.name for field in fine if low <= np.nanmedian(field.values) <= high]
    return alike if 2 * len(alike) <= len(logged) else []
