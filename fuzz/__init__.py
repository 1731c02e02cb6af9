"""Fuzzing. From the root of a checkout: `pip install atheris`, then `python -m fuzz table` (or source, or check)."""
