"""The answers and the test of its diagram that a project keeps, since neither needs a run."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("projects", sa.Column("answers", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("projects", sa.Column("diagram_test", sa.JSON))
