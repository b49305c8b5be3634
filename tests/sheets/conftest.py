from pathlib import Path

import pytest

RULES = """\
format: 1
content: [../content]
kinds:
  Class: {}
  Unit:
    class: Class
    attack: {type: number, min: 0}
    armour: {type: number, default: 1}
    motto: {type: text, default: onward}
constants:
  bonus: 10%  # For charging.
tables:
  counter: {keys: [Class, Class], type: number, min: 0, default: 1}
"""
UNITS = """\
# The roster.
Class: [foot, horse]
Unit:
  pike: {class: foot, attack: 10}   # Cheap.
  guard:
    extends: pike
    attack: inherited * 120%
    motto: =1+1
  war_horse: {class: horse, attack: 12.5, armour: 3}

counter:
  foot: {horse: 150%}
"""


@pytest.fixture
def changed(write):
    """A project with the ruleset `game`. `changed()` gives the lines that its YAML has gained."""
    files = {"rules/game.yaml": RULES, "content/units.yaml": UNITS}
    for name, text in files.items():
        write(name, text)

    def changed():
        now = {name: Path(name).read_bytes().decode().split("\n") for name in files}
        return [line.strip() for name, text in files.items() for line in now[name] if line not in text.split("\n")]

    return changed
