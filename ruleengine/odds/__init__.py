"""Exact distributions, on generated code."""
