"""Names and types. Everything is checked whole, untaken branches too, whether it came from YAML or a compiled file."""
