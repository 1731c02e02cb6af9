"""symreg beside its peers, on seeded data. Run `python -m benchmarks` from the root of a checkout."""
