"""The dialogs that change a reading. Each is a form, and the merge patch that its values mean."""

from nedag_ui.data.dialogs import column, columns, design, every_column, experiments, reading, rows
from nedag_ui.data.dialogs.fields import Dialog, Unusable, Values

DIALOGS = {
    "reading": Dialog("Reading options", reading.form, reading.patch),
    "column": Dialog("Column", column.form, column.patch),
    "columns": Dialog("Choose columns", columns.form, columns.patch),
    "every-column": Dialog(
        "Logs and limits, for all columns", every_column.form, every_column.patch
    ),
    "filter": Dialog("Filter rows", rows.filter_form, rows.filter_patch),
    "design": Dialog("Study design", design.design_form, design.design_patch),
    "experiments": Dialog("Experiments", experiments.form, experiments.patch),
}

__all__ = ["DIALOGS", "Unusable", "Values"]
