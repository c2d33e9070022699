"""The `nedag` command: the only place that wires the parts together."""
