"""From YAML files to a resolved ruleset: positions, schemas, inheritance and overlays."""
