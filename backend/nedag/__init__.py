"""Learn a causal graph with edge strengths from a table and what an expert knows.

The names in `__all__` are the library's public surface. They load on first use, so importing
`nedag` does not import torch.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "NedagGP": "nedag.estimator",
    "Knowledge": "nedag.knowledge",
    "NedagError": "nedag.errors",
    "Result": "nedag.result",
    "Reading": "nedag.tables",
    "check_diagram": "nedag.trust.claims",
    "compare_groups": "nedag.run.differ",
    "estimate_effect": "nedag.ask",
    "read_table": "nedag.tables",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nedag' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
