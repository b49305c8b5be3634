"""Changes to a ruleset's values: seen as grids, and written as an overlay or into its own files."""
