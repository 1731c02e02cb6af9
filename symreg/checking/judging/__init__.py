"""The verdicts on chains, formulas, equations and matrices, and the causes of slips."""
