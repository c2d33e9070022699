"""The number of a project's last run, so that none is given twice."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("projects", sa.Column("last_run", sa.Integer))
    op.execute(
        "UPDATE projects SET last_run = (SELECT max(runs.number) FROM runs "
        "JOIN datasets ON datasets.id = runs.dataset_id WHERE datasets.project_id = projects.id)"
    )
