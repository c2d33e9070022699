"""A family: one variable given its parents."""
