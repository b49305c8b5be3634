import pytest

import ruleengine

GAME = """\
format: 1
content: [../content]
kinds:
  Armour: {}
  Unit:
    armour: {type: Armour, default: light}
    attack: {type: number, min: 0, default: 1}
    blows: {type: list of integer, default: []}
    title: {type: text, default: nobody}
tables:
  soak: {keys: [Armour], type: number, default: 1}
pipelines:
  hit:
    inputs: {unit: Unit, hostile: {type: boolean, default: true}}
    outputs: {damage: {type: number, min: 0}, title: text}
    stages:
      - name: attack
        let: {damage: "unit.attack * soak[unit.armour] + sum(unit.blows)", title: unit.title}
"""


@pytest.fixture
def game(write):
    """`game(content, stages)` loads GAME with a content file and more stages."""

    def game(content="{}", stages=""):
        write("rules/game.yaml", GAME + "".join(f"      {line}\n" for line in stages.splitlines()))
        write("content/armour.yaml", "Armour: [light, heavy]")
        write("content/things.yaml", content)
        return ruleengine.load("game")

    return game


@pytest.fixture
def faults(game):
    """The diagnostics of a `game` that must not load."""

    def faults(*arguments, **named):
        with pytest.raises(ruleengine.RuleError) as raised:
            game(*arguments, **named)
        return [each for each in raised.value.diagnostics if each.severity == "error"]

    return faults
