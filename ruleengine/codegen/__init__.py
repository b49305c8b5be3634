"""Lowers a checked ruleset once, and prints the lowered form for each back end."""
