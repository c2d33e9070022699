"""Users, projects and uploads."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: type[sa.types.TypeEngine]) -> sa.Column:
    return sa.Column(name, kind, nullable=False)


def _id() -> sa.Column:
    return sa.Column("id", sa.String(32), primary_key=True)


def _link(table: str, name: str, target: str, **options: bool) -> sa.Column:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.String(32), key, **options)  # type: ignore[arg-type]


def upgrade() -> None:
    op.create_table(
        "users",
        _id(),
        _required("name", sa.Text),
        _required("password_hash", sa.Text),
        _required("created_at", sa.Double),
        sa.UniqueConstraint("name", name="uq_users_name"),
    )
    op.create_table(
        "credentials",
        _id(),
        _link("credentials", "user_id", "users", nullable=False, index=True),
        _required("kind", sa.Text),
        _required("name", sa.Text),
        _required("digest", sa.Text),
        _required("created_at", sa.Double),
        sa.Column("expires_at", sa.Double),
        sa.UniqueConstraint("digest", name="uq_credentials_digest"),
    )
    op.create_table(
        "login_attempts",
        _id(),
        _required("name", sa.Text),
        _required("address", sa.Text),
        _required("at", sa.Double),
    )
    op.create_table(
        "projects",
        _id(),
        _link("projects", "owner_id", "users", index=True),
        _required("name", sa.Text),
        sa.Column("dataset_id", sa.String(32)),
        _required("revision", sa.Integer),
        _required("created_at", sa.Double),
        _required("updated_at", sa.Double),
        _required("knowledge", sa.JSON),
        _required("positions", sa.JSON),
        _required("view", sa.JSON),
    )
    op.create_table(
        "shares",
        _link("shares", "project_id", "projects", primary_key=True),
        _link("shares", "user_id", "users", primary_key=True, index=True),
    )
    op.create_table(
        "datasets",
        _id(),
        _link("datasets", "owner_id", "users", index=True),
        _link("datasets", "project_id", "projects", index=True),
        _required("name", sa.Text),
        _required("size", sa.Integer),
        _required("checksum", sa.Text),
        _required("created_at", sa.Double),
        _required("reading", sa.JSON),
    )
    op.create_table(
        "dataset_parts",
        _link("dataset_parts", "dataset_id", "datasets", primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        _required("content", sa.LargeBinary),
    )
