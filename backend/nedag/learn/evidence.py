"""What each parent is worth to a settled family, whatever the kind of its target."""

from nedag.arrays import Floats, Ints
from nedag.learn.choices import fit_choice
from nedag.learn.prepare import Data
from nedag.learn.weigh import weigh


def evidence(
    data: Data, target: int, parents: tuple[int, ...], interact: bool, rows: Ints | None = None
) -> Floats:
    """The nats lost without each parent, by default on the rows that have the whole family."""
    rows = data.family_rows(target, parents) if rows is None else rows
    if data.variables[target].kind == "numeric":
        return weigh(data, target, parents, interact, rows).nats
    return fit_choice(data, target, parents, interact, rows).nats
