"""Exact fits."""
