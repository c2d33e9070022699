"""The tables for users, projects and uploads. Times are seconds since 1970."""

import time
import uuid
from typing import Any, ClassVar

from sqlalchemy import JSON, Double, ForeignKey, LargeBinary, MetaData, String, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


def new_id() -> str:
    return uuid.uuid4().hex


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        bytes: LargeBinary,
        dict[str, Any]: JSON,
    }


class User(Base):
    __tablename__ = "users"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)


class Credential(Base):
    """A browser's session or a script's token. Only the secret's SHA-256 is kept."""

    __tablename__ = "credentials"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[float] = mapped_column(default=time.time)
    expires_at: Mapped[float | None]


class LoginAttempt(Base):
    """An attempt that has not succeeded. Name and address are kept as digests."""

    __tablename__ = "login_attempts"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    name: Mapped[str]
    address: Mapped[str]
    at: Mapped[float]


class Project(Base):
    """`owner_id` is empty for work done without accounts. `revision` counts knowledge changes."""

    __tablename__ = "projects"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    owner_id: Mapped[str | None] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), index=True
    )
    name: Mapped[str]
    dataset_id: Mapped[str | None] = mapped_column(String(32))
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[float] = mapped_column(default=time.time)
    updated_at: Mapped[float] = mapped_column(default=time.time)
    knowledge: Mapped[dict[str, Any]] = mapped_column(default=dict)
    positions: Mapped[dict[str, Any]] = mapped_column(default=dict)
    view: Mapped[dict[str, Any]] = mapped_column(default=dict)
    answers: Mapped[list[Any]] = mapped_column(JSON, server_default="[]", deferred=True)
    diagram_test: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    last_run: Mapped[int | None]
    tier_ranks: Mapped[dict[str, Any] | None]


class KnowledgeChange(Base):
    """`written` holds [key, before, after] for each fact. `undone` is a revision, or empty."""

    __tablename__ = "knowledge_changes"

    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True
    )
    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    author_id: Mapped[str | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    revision: Mapped[int]
    undone: Mapped[int | None]
    at: Mapped[float] = mapped_column(default=time.time)
    summary: Mapped[str]
    size: Mapped[int]
    written: Mapped[list[Any]] = mapped_column(JSON)


class Share(Base):
    __tablename__ = "shares"

    project_id: Mapped[str] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True
    )
    user_id: Mapped[str] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Upload(Base):
    """A data file and how to read it. The HTTP API calls it a dataset.

    It belongs to its project, or to `owner_id` where it has none.
    """

    __tablename__ = "datasets"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    owner_id: Mapped[str | None] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), index=True
    )
    project_id: Mapped[str | None] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), index=True
    )
    name: Mapped[str]
    size: Mapped[int]
    checksum: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)
    reading: Mapped[dict[str, Any]] = mapped_column(default=dict)


class UploadPart(Base):
    """A slice of an upload's bytes. Slices keep each statement small."""

    __tablename__ = "dataset_parts"

    dataset_id: Mapped[str] = mapped_column(
        ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]
