"""A learned model that answers questions from its stored arrays."""

from dataclasses import replace

from nedag.errors import NedagError, checked
from nedag.fitted.absence import why_absent
from nedag.fitted.answers import Absence, Contrast, Curve, Range, Residuals, WhatIf
from nedag.fitted.contrast import contrast
from nedag.fitted.curves import curve, residuals
from nedag.fitted.state import State, pack, unpack
from nedag.fitted.what_if import what_if
from nedag.knowledge import Knowledge


class FittedModel:
    """The curves of one run. It holds up to 2,000 of the table's rows."""

    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    @checked
    def from_bytes(cls, content: bytes) -> "FittedModel":
        """Read what `to_bytes` wrote, in this release or an earlier one."""
        return cls(unpack(content))

    def to_bytes(self) -> bytes:
        """Plain arrays, with no pickle."""
        return pack(self._state)

    @checked
    def curve(self, source: str, target: str) -> Curve:
        """An edge's fitted effect, with its 95% band."""
        return curve(self._state, *self._edge(source, target))

    @checked
    def contrast(self, source: str, target: str) -> Contrast:
        """An edge's direct effect over a typical range of its source."""
        return contrast(self._state, *self._edge(source, target))

    def _edge(self, source: str, target: str) -> tuple[int, int]:
        k, j = self._state.index(source), self._state.index(target)
        if k not in self._state.parents(j):
            raise NedagError("no_such_edge", f"This graph has no edge {source} → {target}.")
        return k, j

    @checked
    def residuals(self, variable: str) -> Residuals:
        """What its causes leave unexplained, against the fitted values."""
        return residuals(self._state, self._state.index(variable))

    def ranges(self) -> list[Range]:
        """What each variable can be set to."""
        found = [column.range() for column in self._state.columns if not column.variable.context]
        return sorted(found, key=lambda own: own.variable)

    def under(self, knowledge: Knowledge) -> "FittedModel":
        """The same curves. `what_if` respects this knowledge's hidden causes and selection."""
        kept = Knowledge(hidden=knowledge.hidden, selected=knowledge.selected)
        return FittedModel(replace(self._state, knowledge=kept))

    @checked
    def what_if(self, variable: str, value: float | str) -> WhatIf:
        """`value` is a level, or a number in the table's own units."""
        return what_if(self._state, self._state.index(variable), value)

    @checked
    def why_absent(self, source: str, target: str) -> Absence:
        """Why the graph has no edge from `source` to `target`."""
        return why_absent(self._state, self._state.index(source), self._state.index(target))
