"""Runs, their jobs and the workers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("dataset_id", sa.String(32), nullable=False, index=True),
        sa.Column("owner_id", sa.String(32)),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("error", sa.JSON),
        sa.Column("edge_count", sa.Integer),
        sa.Column("seconds", sa.Double),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("draws_status", sa.Text),
        sa.Column("draws_error", sa.JSON),
        sa.Column("reading", sa.JSON, nullable=False),
        sa.Column("knowledge", sa.JSON, nullable=False),
        sa.Column("result", sa.JSON),
        sa.Column("model", sa.LargeBinary),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name="fk_runs_dataset_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["owner_id"], ["users.id"], name="fk_runs_owner_id", ondelete="SET NULL"
        ),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("run_id", sa.String(32), nullable=False),
        sa.Column("draw", sa.Integer, nullable=False),
        sa.Column("owner_id", sa.String(32)),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("queued_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("worker", sa.Text),
        sa.Column("token", sa.String(32)),
        sa.Column("lease_until", sa.Double),
        sa.Column("progress", sa.JSON),
        sa.Column("output", sa.JSON),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_jobs_run_id", ondelete="CASCADE"),
        sa.UniqueConstraint("run_id", "draw", name="uq_jobs_run_id_draw"),
    )
    op.create_index("ix_jobs_status_turn", "jobs", ["status", "turn"])
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("alive_until", sa.Double, nullable=False),
    )
