import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from ruleengine.api.engine import open_ruleset
from ruleengine.loading.editor_schema import editor_schema
from ruleengine.locations import BUNDLED, rulesets_in


def faults(schema, text):
    return [error.message for error in Draft7Validator(schema).iter_errors(YAML(typ="safe").load(text))]


@pytest.mark.parametrize("path", rulesets_in(BUNDLED / "rules"), ids=lambda path: path.stem)
def test_every_bundled_file_fits_its_schema(path):
    rules = open_ruleset(path).rules
    schema = json.loads(json.dumps(editor_schema(rules)))
    for source in rules.layers[-1].sources:
        assert faults(schema, source.text) == [], source.name


@pytest.fixture
def starter(write, cli):
    cli("init")
    return json.loads(cli("schema", "game").output)


def test_the_starter_fits_its_schema(starter):
    Draft7Validator.check_schema(starter)
    assert [faults(starter, path.read_text()) for path in Path().rglob("*.yaml")] == [[], [], []]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("Unit: {a: {armour_class: X}}", "ligth", "light"),
        ("Unit: {a: {armour_class: X}}", "3", "ArmourClass.light if self.attack > 1 else ArmourClass.heavy"),
        ("Unit: {a: {X: 1}}", "atack", "attack"),
        ("Unit: {a: {attack: X}}", "-1", "inherited * 2"),
        ("Unit: {a: {extends: X}}", "soldeir", "soldier"),
        ("Unit: {a: {placeholders: [X]}}", "atack", "attack"),
        ("counter: {slash: {X: 1}}", "pierce", "heavy"),
        ("X: {}", "countr", "counter"),
        ("constants: {charge_bonus: X}", "[1]", "10%"),
        ("examples: [{name: a, run: X}]", "hti", "hit"),
        ("examples: [{name: a, run: hit, given: {target: X}}]", "nobody", "{extends: archer, defense: 2}"),
        ("examples: [{name: a, run: hit, expect: {X: 1}}]", "damge", "damage"),
        ("pipelines: {hit: {stages: [{name: a, X: 1}]}}", "multipy", "multiply"),
    ],
)
def test_the_schema_knows_the_ruleset(starter, text, wrong, right):
    assert faults(starter, text.replace("X", wrong))
    assert not faults(starter, text.replace("X", right))


def test_output_and_overlays(write, cli, starter):
    write("mod.yaml", "ArmourClass: [magic]")
    cli("schema", "game", "--overlay", "mod.yaml", "-o", "out/mod.json")
    assert json.loads(Path("out/mod.json").read_text())["definitions"]["ArmourClass.id"] == {
        "enum": ["light", "heavy", "magic"]
    }
