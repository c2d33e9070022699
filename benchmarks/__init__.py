"""Seeded, resumable benchmarks. `python -m benchmarks --help` lists the tables."""
