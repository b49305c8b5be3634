"""The usual way to check a file of units and keep its positions: ruamel.yaml's round-trip load, then jsonschema."""

import sys
from pathlib import Path

from jsonschema import Draft7Validator
from ruamel.yaml import YAML

_AMOUNT = {"type": ["number", "string"], "minimum": 0}
_UNIT = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        **{name: {"type": "string"} for name in ("extends", "role", "damage_type", "armour_class")},
        **dict.fromkeys(("attack", "defense", "health", "cooldown", "cost"), _AMOUNT),
        "is_ranged": {"type": "boolean"},
        "placeholders": {"type": "array", "items": {"type": "string"}},
    },
}

if __name__ == "__main__":
    schema = {"type": "object", "properties": {"Unit": {"type": "object", "additionalProperties": _UNIT}}}
    Draft7Validator(schema).validate(YAML().load(Path(sys.argv[1])))
