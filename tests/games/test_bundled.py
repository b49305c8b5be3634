import json
import re
from pathlib import Path

import pytest

from ruleengine.api.engine import open_ruleset

ROOT = Path(__file__).parents[2]
GAMES = sorted(path.stem for path in (ROOT / "rules").glob("*.yaml"))


def test_check_passes_the_project_without_a_warning(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    notes = json.loads(cli("check", "--strict", "--format", "json").output)["diagnostics"]
    assert [(note["code"], note["file"]) for note in notes] == [("large-law", "content/army/laws.yaml")] * 2


@pytest.mark.parametrize("game", GAMES)
def test_every_report_can_be_shown(cli, game):
    reports = open_ruleset(game).rules.reports
    assert len(reports) >= 3
    for name in reports:
        assert len(cli("table", game, name, "--format", "csv").stdout.splitlines()) > 2


def test_the_engine_names_no_game():
    names = re.compile(
        r"of.embers|wesnoth|pok[eé]mon|spiral.?knights|berserk|militia|ballista|swordsman", re.IGNORECASE
    )
    assert [path.name for path in (ROOT / "ruleengine").rglob("*.py") if names.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("place", [["tier=2"], ["tier=1", "elite=true"]])
def test_a_style_that_the_tier_forbids_names_the_stage(cli, place):
    arguments = ["monster_attack", "attacker=zombie", "gross=10", "style=pure", *place]
    assert "the tier allows the style" in cli("run", "spiral_knights", *arguments, exits=1).output


def test_a_knock_out_takes_a_hits_inputs_and_then_its_own():
    pipelines = open_ruleset("pokemon").rules.pipelines
    assert list(pipelines["knock_out"].inputs) == [*pipelines["hit"].inputs, "defender_hp", "max_hits"]
