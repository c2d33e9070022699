"""The tables for runs, the jobs that compute them, and the workers."""

import time
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from nedag_store.models import Base, new_id

UNFINISHED = ("queued", "running")
LOADING = "loading "  # starts the name of a worker that takes no jobs yet
WHOLE_TABLE = -1

_OptionalJson = JSON(none_as_null=True)


class Run(Base):
    """One request to learn. The `draws_` columns describe its latest stability request."""

    __tablename__ = "runs"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    dataset_id: Mapped[str] = mapped_column(
        ForeignKey("datasets.id", ondelete="CASCADE"), index=True
    )
    owner_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    number: Mapped[int] = mapped_column(default=1)
    status: Mapped[str] = mapped_column(default="queued")
    created_at: Mapped[float] = mapped_column(default=time.time)
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]
    settings: Mapped[dict[str, Any]]
    error: Mapped[dict[str, Any] | None] = mapped_column(_OptionalJson)
    edge_count: Mapped[int | None]
    seconds: Mapped[float | None]

    draws: Mapped[int] = mapped_column(default=0)
    draws_status: Mapped[str | None]
    draws_error: Mapped[dict[str, Any] | None] = mapped_column(_OptionalJson)

    reading: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    knowledge: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    result: Mapped[dict[str, Any] | None] = mapped_column(_OptionalJson, deferred=True)
    model: Mapped[bytes | None] = mapped_column(deferred=True)


class Job(Base):
    """What a worker claims: learning from a run's whole table, or from one stability draw.

    `owner_id` asked for it, and `turn` is its place among that user's jobs. While it runs,
    `token` names the claim, which lapses at `lease_until`.
    """

    __tablename__ = "jobs"
    __table_args__ = (UniqueConstraint("run_id", "draw"), Index(None, "status", "turn"))

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"))
    draw: Mapped[int]
    owner_id: Mapped[str | None] = mapped_column(String(32))
    turn: Mapped[int]
    status: Mapped[str] = mapped_column(default="queued")
    queued_at: Mapped[float]
    started_at: Mapped[float | None]
    attempts: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    token: Mapped[str | None] = mapped_column(String(32))
    lease_until: Mapped[float | None]
    progress: Mapped[dict[str, Any] | None] = mapped_column(_OptionalJson)
    output: Mapped[dict[str, Any] | None] = mapped_column(_OptionalJson, deferred=True)


class Worker(Base):
    """A worker's sign of life."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    alive_until: Mapped[float]
