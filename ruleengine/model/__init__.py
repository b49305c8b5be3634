"""Types, formula trees, and the resolved ruleset, which nothing changes once it has loaded."""
