"""The compiled search over causal orders."""
