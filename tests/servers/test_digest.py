import pytest

from tests.core.everywhere import engine_of
from tests.servers.games import WHOLE

DIGEST = "19a9a5010aeaccc3d5431cb93cc06b9e4a767f143d5f095c1cba895b5fb11481"


def digest_with(old, new):
    assert old in WHOLE
    return engine_of(WHOLE.replace(old, new)).digest


def test_format_1_keeps_its_digest():
    assert engine_of(WHOLE).digest == DIGEST


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kinds:", "# A comment.\n\nkinds:"),
        ("Everything é", "Another title"),
        ("Before armour.", "After."),
        ("rate: 25%", "rate: 0.25"),
        ("doubled: rate * 2", "doubled: 0.5"),
        ("self.attack * 2", "(self.attack)*2"),
        ("chance(rate)", "chance( rate )"),
        ("  rate: 25%\n  doubled: rate * 2\n", "  doubled: rate * 2\n  rate: 25%\n"),
        ("{1: 2, -3: 0.5}", "{-3: 0.5, 1: 2, 7: 1}"),
        ("{-1.5: 0, 10: 2}", "{10: 2.0, -1.5: -0.0}"),
        ("attack: inherited * 2", "attack: 20"),
        ("attack: 7,", "attack: 7, weak_to: [],"),
        ("placeholders: [rate]", ""),
        ("cry: onward", "cry: backward"),
        ("where: n > 0", "where: n > 1"),
        ("len(xs) - 1", "len(xs) - 2"),
        ("It is here", "It was here"),
    ],
)
def test_what_cannot_change_a_result_leaves_it_alone(old, new):
    assert digest_with(old, new) == DIGEST


def test_all_that_can_change_a_result_changes_it():
    changes = [
        ("[fire, ice]", "[ice, fire]"),
        ("attack: 7,", "attack: 7.000000000000001,"),
        ("max: 1000", "max: 999"),
        ("min: -5", "min: -4"),
        ("max: 5, default: 1", "max: 5, default: 2"),
        ("max: 5, default: 1", "max: 5"),
        ("type: integer, min: 0, optional", "type: number, min: 0, optional"),
        ("default: a}", "default: a, optional: true}"),
        ("attack: 7,", "attack: 7, power: 14,"),  # A record that extends it no longer works its power out anew.
        ("inherited + self.attack", "inherited - self.attack"),
        ("else 1}", "else 3}"),
        ("abstract: true,", "abstract: true, attack: 1,"),
        ("bonus=5", "bonus=6"),
        ("extends: sword, spare", "bonus: 3, spare"),
        ("[[1], []]", "[[], [1]]"),
        ("brr", "grr"),
        ("10: 2}", "11: 2}"),
        ("x * doubled", "doubled * x"),
        ("-3: 0.5", "-4: 0.5"),
        ("integer], min: 0, default: 1", "integer], min: 0, default: 3"),
        ("name: floor", "name: minimum"),
        ("no fourth level", "not the fourth level"),
        ("at_least: 1", "at_most: 1"),
        ("at_least: 1", "at_least: 1, stop: true"),
        ("level < 0", "level <= 0"),
        ("repeat: 2", "repeat: 3"),
        ("damage > 500", "damage > 501"),
        ("e in b.weak_to", "e in a.weak_to"),
        ("b.gear.spare", "a.gear.spare"),
        ("extra: soak(damage), loot: b.gear.spare", "loot: b.gear.spare, extra: soak(damage)"),
    ]
    digests = [DIGEST]
    for old, new in changes:
        text = WHOLE.partition("examples:")[0]
        assert old in text
        digest = engine_of(text.replace(old, new)).digest
        assert digest not in digests, new
        digests.append(digest)
