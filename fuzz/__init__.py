"""Fuzzing. From the root of a checkout: `pip install atheris`, then `python -m fuzz table -max_total_time=600`."""
