"""Exercises to hand out: different data for each student, a full key, and solutions with one mistake to find."""

from symreg.teaching.sheets import Exercise, exercises
from symreg.teaching.slips import KINDS

__all__ = ["KINDS", "Exercise", "exercises"]
