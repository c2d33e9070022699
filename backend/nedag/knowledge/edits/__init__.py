"""Changes to knowledge that make sense whatever it holds now."""

from typing import Annotated

from pydantic import Field

from nedag.knowledge.edits.edges import RemoveEdge, SetEdge, SetInitial, SetSelection
from nedag.knowledge.edits.tiers import AddTier, ChangeTier, MoveTier, PutInTier, RemoveTier
from nedag.knowledge.edits.whole import Clear, Include, Place, Rename

Edit = Annotated[
    SetEdge
    | RemoveEdge
    | SetInitial
    | SetSelection
    | AddTier
    | ChangeTier
    | MoveTier
    | RemoveTier
    | PutInTier
    | Include
    | Rename
    | Clear
    | Place,
    Field(discriminator="op"),
]
