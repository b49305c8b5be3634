import pytest

RULES = """
format: 1
content: [../content]
kinds:
  Class: {}
  Unit: {class: Class, attack: {type: number, min: 0}, health: number, motto: {type: text, default: onward}}
constants: {armour: 2}
tables:
  counter: {keys: [Class, Class], type: number, min: 0, default: 1}
pipelines:
  hit:
    inputs: {a: Unit, b: Unit}
    outputs: {damage: number}
    stages:
      - {name: attack, set: a.attack}
      - {name: counter, multiply: "counter[a.class, b.class]"}
      - {name: armour, when: b.health > 50, subtract: armour}
  fight:
    inputs: {a: Unit, b: Unit}
    outputs: {hits: integer, wins: boolean}
    stages:
      - name: race
        let: {hits: "ceil(b.health / hit(a, b).damage)", wins: "hits < ceil(a.health / hit(b, a).damage)"}
reports:
  - {name: damage, for: {a: Unit, b: Unit}, show: "hit(a, b).damage"}
  - {name: hits to kill, for: {a: Unit, b: Unit}, show: "fight(a, b).hits"}
  - {name: wins, for: {a: Unit, b: Unit}, show: "fight(a, b).wins"}
  - {name: mottoes, for: {u: Unit}, show: u.motto}
"""
UNITS = """\
Class: [foot, horse]
Unit:
  pike: {class: foot, attack: 10, health: 50}
  knight: {class: horse, attack: 12.5, health: 72}
"""


@pytest.fixture
def game(write):
    """A project with the ruleset `game`. `game(old, new)` edits its content."""
    write("rules/game.yaml", RULES)
    path = write("content/units.yaml", UNITS)

    def edit(old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return edit
