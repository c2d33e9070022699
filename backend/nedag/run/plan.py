"""The one way from data, a reading, knowledge and settings to a run that can go ahead."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from nedag.dataset import Dataset
from nedag.knowledge import Knowledge, ensure_consistent, parse_knowledge
from nedag.run.feasible import ensure_learnable
from nedag.settings import Settings
from nedag.tables import Reading, Table, read_table, table_from_frame

Data: TypeAlias = bytes | Path | pd.DataFrame | Table


@dataclass(frozen=True)
class Plan:
    """What a run takes. It has been checked, so the service makes one before it queues."""

    dataset: Dataset
    knowledge: Knowledge
    settings: Settings


def table_for(
    data: Data, settings: Settings, reading: Reading | None = None, name: str = ""
) -> Table:
    """The data as a run sees them: under `reading`, or a table's own, and `settings.log`."""
    given = reading or (data.reading if isinstance(data, Table) else Reading())
    reading = given.with_log(settings.log)
    if isinstance(data, Table):
        return data if reading == data.reading else data.reread(reading)
    if isinstance(data, bytes | Path):
        return read_table(data, reading, name)
    return table_from_frame(data, reading)


def plan_run(
    data: Data | Dataset,
    knowledge: Knowledge | dict[str, Any] | None,
    settings: Settings,
    reading: Reading | None = None,
    name: str = "",
) -> Plan:
    """Read and check everything, or raise a `NedagError`. A `Dataset` is taken as it is."""
    known = parse_knowledge(knowledge)
    if not isinstance(data, Dataset):
        data = table_for(data, settings, reading, name).dataset()
    known = ensure_consistent(known, data.drawn, data.left_out)
    ensure_learnable(data, known, settings)
    return Plan(data, known, settings)
