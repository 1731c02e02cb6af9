"""The formulas of least squares."""
