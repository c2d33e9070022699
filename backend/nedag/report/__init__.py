"""One self-contained HTML file that tells the whole story of a run."""

from nedag.report.page import write_report

__all__ = ["write_report"]
