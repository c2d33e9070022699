"""What each parent is worth to a settled family, whatever the kind of its target."""

from dataclasses import dataclass

from nedag.arrays import Floats, Ints
from nedag.gp.joint import Joint
from nedag.learn.choices import fit_choice
from nedag.learn.prepare import Data
from nedag.learn.weigh import JOINT_ROWS, weigh

__all__ = ["JOINT_ROWS"]


def evidence(
    data: Data, target: int, parents: tuple[int, ...], interact: bool, rows: Ints | None = None
) -> Floats:
    """The nats lost without each parent, by default on the rows that have the whole family."""
    rows = data.family_rows(target, parents) if rows is None else rows
    if data.variables[target].kind == "numeric":
        return weigh(data, target, parents, interact, rows).nats
    return fit_choice(data, target, parents, interact, rows).nats


@dataclass(frozen=True)
class Evidence:
    nats: Floats
    joint: Joint | None = None


@dataclass(frozen=True)
class Judge:
    data: Data

    def evidence(self, target: int, parents: tuple[int, ...], interact: bool) -> Evidence:
        found = weigh(self.data, target, parents, interact, self.data.family_rows(target, parents))
        return Evidence(found.nats, found.joint)
