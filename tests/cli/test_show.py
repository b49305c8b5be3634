import json

import pytest

from ruleengine.analysis.contents import contents, named
from ruleengine.api.engine import open_ruleset
from ruleengine.cli.show_command import page
from ruleengine.locations import BUNDLED, rulesets_in


@pytest.fixture
def show(write, cli):
    write(
        "rules/game.yaml",
        """
        format: 1
        kinds:
          Tag: {}
          Unit:
            tags: {type: list of Tag, default: []}
            attack: number
            twice: {type: number, default: self.attack * 2}
            bonus: {type: number, takes: {n: integer}, default: n + 1}
        Tag: [fast, big, shadow]
        Unit:
          shadow: {abstract: true, tags: [fast]}
          foot_soldier: {extends: shadow, attack: 3, placeholders: [attack]}
          giant: {extends: foot_soldier, tags: "inherited + [Tag.big]"}
        """,
    )
    return lambda *arguments, exits=0: cli("show", "game", *arguments, exits=exits).output


def test_each_value_has_its_origin(show):
    assert [" ".join(line.split()) for line in show("giant").splitlines()] == [
        "Unit.giant rules/game.yaml:13",
        "tags [fast, big] = inherited + [Tag.big] rules/game.yaml:13",
        "attack 3 from foot_soldier, placeholder rules/game.yaml:12",
        "twice 6 = self.attack * 2, default, placeholder rules/game.yaml:7",
        "bonus n + 1 default rules/game.yaml:8",
    ]


def test_json_and_overlays(show, write):
    write("mod.yaml", "Unit: {foot_soldier: {attack: 5}}")
    assert json.loads(show("giant", "--overlay", "mod.yaml", "--format", "json"))["fields"]["attack"] == {
        "value": 5,
        "formula": None,
        "owner": "foot_soldier",
        "placeholder": False,
        "source": {"file": "mod.yaml", "line": 1, "column": 31},
    }
    assert json.loads(show("--format", "json"))["kinds"]["Unit"]["entities"] == ["foot_soldier", "giant"]


def test_names(show):
    assert show("Foot Soldier") == show("Unit.foot_soldier")
    assert "write `Tag.shadow` or `Unit.shadow`" in show("shadow", exits=1)
    assert "a template" in show("Unit.shadow")
    assert "did you mean `giant`?" in show("gaint", exits=1)
    assert "did you mean `Unit`?" in show("Unti.giant", exits=1)


@pytest.mark.parametrize("path", rulesets_in(BUNDLED / "rules"), ids=lambda path: path.stem)
def test_everything_bundled_can_be_shown(path):
    rules = open_ruleset(path).rules
    entities = [f"{kind.name}.{id}" for kind in rules.kinds.values() for id in [*kind.entities, *kind.templates]]
    overview = page(json.loads(json.dumps(contents(rules), allow_nan=False)))
    for name in (*rules.kinds, *rules.constants, *rules.tables, *rules.pipelines):
        assert name in overview
    for name in (*rules.kinds, *rules.constants, *rules.tables, *rules.pipelines, *entities):
        assert name in page(json.loads(json.dumps(named(rules, name), allow_nan=False))).splitlines()[0]
