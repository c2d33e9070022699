"""Exchange graphs and knowledge with other tools."""

from nedag.formats.aliases import read_aliases
from nedag.formats.exporting import (
    export_knowledge,
    export_result,
    filter_result,
)
from nedag.formats.importing import import_knowledge
from nedag.formats.reference import compare_with_graph_file

__all__ = [
    "compare_with_graph_file",
    "export_knowledge",
    "export_result",
    "filter_result",
    "import_knowledge",
    "read_aliases",
]
