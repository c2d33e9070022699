"""Which logarithms were taken, and which would help."""

from collections.abc import Iterator

from nedag.notices import Notice, listed
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study
from nedag.tables.variables.transforms import remedy_for_skew


def skew(study: Study) -> Iterator[Notice]:
    """A column whose scale the user has set is left alone."""
    fields, reading = study.used, study.reading
    open_fields = [f for f in fields if not f.transform and f.name not in reading.transforms]
    remedies = {field.name: remedy_for_skew(field) for field in open_fields}
    for transform, formula in (("log", "the logarithm"), ("log1p", "log(1 + x)")):
        if done := [field.name for field in fields if field.transform == transform]:
            message = f"Took {formula} of {listed(done, 20)}. Results for them are on that scale."
            yield info(f"{transform}_taken", message, done)
        if skewed := [name for name, remedy in remedies.items() if remedy == transform]:
            zeros = ", with zeros as counts have" if transform == "log1p" else ""
            yield warning(
                "skewed_counts" if zeros else "skewed",
                f"Strongly skewed to the right{zeros}: {listed(skewed, 12)}. A few large values "
                f"can then decide the graph. Consider taking {formula}.",
                skewed,
                {f"Take {formula}": {"transforms": dict.fromkeys(skewed, transform)}},
            )
    if reading.log_skewed and not any(field.transform == "log" for field in fields):
        message = "No logarithm was taken, as no positive column is strongly skewed."
        yield info("nothing_skewed", message)
