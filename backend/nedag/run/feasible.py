"""Whether a run can go ahead. It needs no torch, so the service asks before it queues."""

import numpy as np

from nedag.dataset import Dataset, varies
from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent
from nedag.settings import Settings
from nedag.tables.limits import MAX_VARIABLES

FEWEST_ROWS = 10
MOST_EXACT_ROWS = 2000


def ensure_learnable(dataset: Dataset, knowledge: Knowledge, settings: Settings) -> None:
    n, d = len(dataset.values), len(dataset.drawn)
    if not 2 <= d <= MAX_VARIABLES:
        raise NedagError(
            "too_few_variables" if d < 2 else "too_many_variables",
            f"Learning needs 2 to {MAX_VARIABLES} variables, and this table gives {d}. "
            "Change which columns are used.",
        )
    if n < FEWEST_ROWS:
        raise NedagError(
            "too_few_rows",
            f"Learning needs at least {FEWEST_ROWS} rows, and this table gives {n}. Add rows, or "
            "loosen any filter.",
        )
    ensure_consistent(knowledge, dataset.drawn)
    _ensure_required_edges_have_rows(dataset, knowledge)
    if settings.likelihood == "exact" and n > MOST_EXACT_ROWS:
        raise NedagError(
            "too_many_rows",
            f"The exact likelihood takes at most {MOST_EXACT_ROWS:,} rows, and this table has "
            f"{n:,}. Use the fast likelihood.",
        )
    if settings.stability and dataset.subjects is not None and len(np.unique(dataset.subjects)) < 3:
        raise NedagError(
            "too_few_subjects",
            "Stability draws keep a subject's rows together, so they need at least 3 subjects. "
            "Run without stability.",
        )
    fewest, most = len(set(knowledge.required)), d * (d - 1) // 2
    if settings.edges is not None and not fewest <= settings.edges <= most:
        raise NedagError(
            "bad_edge_count",
            f"The graph cannot have {settings.edges} edges: {fewest} are required, and {d} "
            f"variables hold at most {most}. Give a number from {fewest} to {most}.",
        )


def _ensure_required_edges_have_rows(dataset: Dataset, knowledge: Knowledge) -> None:
    for source, target in knowledge.required:
        k, j = dataset.names.index(source), dataset.names.index(target)
        shared = ~np.isnan(dataset.values[:, [k, j]]).any(axis=1)
        if dataset.intervened is not None:
            shared &= ~dataset.intervened[:, j]
        if not (varies(dataset.values[shared, k]) and varies(dataset.values[shared, j])):
            raise NedagError(
                "required_without_data",
                f"The required edge {source} → {target} cannot be fitted: outside missing cells "
                "and experiments, too few rows have different values of both. Remove the edge.",
            )
