"""The history of a project's knowledge, and lasting ids for its tiers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("projects", sa.Column("tier_ranks", sa.JSON))
    op.create_table(
        "knowledge_changes",
        sa.Column("project_id", sa.String(32), primary_key=True),
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("author_id", sa.String(32)),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("undone", sa.Integer),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("written", sa.JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name="fk_knowledge_changes_project_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["author_id"], ["users.id"], name="fk_knowledge_changes_author_id", ondelete="SET NULL"
        ),
    )
