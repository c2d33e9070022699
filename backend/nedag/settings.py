"""How to learn. One set of defaults serves every data set."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    method: Literal["auto", "paper"] = "auto"
    edges: int | None = Field(None, ge=0, le=20_000, description="Edges that method=paper keeps.")
    detail: Literal["main", "balanced", "all"] = Field(
        "balanced", description="The likeliest links only, the default, or every detectable link."
    )
    noise: Literal["flexible", "gaussian"] = "flexible"
    likelihood: Literal["fast", "exact"] = "fast"
    log: list[str] = Field([], description='Columns to take the logarithm of, or "skewed".')
    stability: int = Field(0, ge=0, le=500, description="Subsamples to learn again on.")
    seed: int = Field(0, ge=0, lt=2**32)

    @model_validator(mode="after")
    def _edges_go_with_the_paper(self) -> Self:
        if self.method == "paper" and self.edges is None:
            raise ValueError(
                "The paper's method keeps a fixed number of edges. Give that number, "
                'or use method "auto", which finds it'
            )
        if self.method == "auto" and self.edges is not None:
            raise ValueError(
                'Method "auto" finds the number of edges itself. Leave the number out, '
                'or use method "paper"'
            )
        return self
