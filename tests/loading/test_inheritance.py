"""Inheritance, overlays, bases, and the order of files."""

import pytest

import ruleengine


def damage(rules, unit):
    return rules.pipeline("hit")(unit=unit).damage


def test_a_bad_inherited_value_is_one_error_where_it_is_written(faults):
    [fault] = faults("Unit:\n  root: {attack: -1}\n" + "".join(f"  u{n}: {{extends: root}}\n" for n in range(10)))
    assert (fault.code, str(fault.span)) == ("out-of-bounds", "content/things.yaml:2:18")


def test_a_list_is_replaced_unless_it_is_added_to(game):
    rules = game("""
        Unit:
          parent: {attack: 0, blows: [1, 2]}
          same: {extends: parent}
          other: {extends: parent, blows: [10]}
          more: {extends: parent, blows: "inherited + [10]"}
    """)
    assert [damage(rules, unit) for unit in ("same", "other", "more")] == [3, 10, 13]


def test_a_self_formula_is_worked_out_for_each_heir_and_record(game):
    rules = game('Unit: {a: {blows: "[floor(self.attack)]", attack: 2}, b: {extends: a, attack: 5}}')
    assert [damage(rules, unit) for unit in ("a", "b", {"extends": "b", "attack": 7})] == [4, 10, 14]


def test_a_template_is_no_member(game):
    rules = game("Unit: {shape: {abstract: true, attack: 4}, imp: {extends: shape}}")
    assert list(rules.codes("Unit")) == ["imp"] and damage(rules, "imp") == 4
    with pytest.raises(ruleengine.RuleError, match="`unit`"):
        damage(rules, "shape")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Unit: {a: {extends: b}, b: {extends: c}, c: {extends: a}}", ["a", "b", "c"]),
        ("Unit: {a: {attack: Unit.b.attack}, b: {attack: Unit.a.attack}}", ["a.attack", "b.attack"]),
        ("constants: {p: {type: number, default: q}, q: {type: number, default: p}}", ["p", "q"]),
    ],
)
def test_a_cycle_is_listed(faults, content, names):
    [fault] = faults(content)
    steps = fault.message.split(": ")[-1].split(" -> ")
    assert fault.code == "cycle" and steps[0] == steps[-1]
    assert sorted(step.removeprefix("Unit.") for step in steps[1:]) == names


def test_a_cycle_of_bases_is_listed(write):
    write("rules/a.yaml", "{format: 1, base: b.yaml}")
    write("rules/b.yaml", "{format: 1, base: a.yaml}")
    with pytest.raises(ruleengine.RuleError, match=r"a\.yaml -> b\.yaml -> a\.yaml"):
        ruleengine.load("a")


def test_overlays_apply_in_order_and_heirs_see_them(game, write):
    game("Unit: {parent: {attack: 10}, child: {extends: parent, attack: inherited * 2}}")
    add = write("add.yaml", "Unit: {new: {}, parent: {attack: inherited + 1}}")
    triple = write("triple.yaml", "Unit: {parent: {attack: inherited * 3}}")
    assert damage(ruleengine.load("game", [add, triple]), "child") == 66
    assert damage(ruleengine.load("game", [triple, add]), "child") == 62
    assert list(ruleengine.load("game", [add]).codes("Unit")) == ["parent", "child", "new"]


def test_a_base_gives_its_laws_but_not_its_examples(game, write, cli):
    game("""
        Unit: {imp: {}}
        examples: [{name: e, run: hit, given: {unit: imp}, expect: {damage: 1}}]
        laws: [{name: imps are weak, holds: Unit.imp.attack < 5}]
    """)
    write("rules/heir.yaml", "{format: 1, base: game.yaml, Unit: {imp: {attack: 4}}}")
    assert "ok (0 examples, 1 law)" in cli("check", "heir").output
    write("rules/heir.yaml", "{format: 1, base: game.yaml, Unit: {imp: {attack: 5}}}")
    assert "imps are weak" in cli("check", "heir", exits=1).output


def test_files_go_by_code_point(game, write):
    for name, id in (("b.yaml", "last"), ("a/z.yaml", "third"), ("a.yaml", "second"), ("B.yaml", "first")):
        write(f"content/{name}", f"Unit: {{{id}: {{}}}}")
    assert list(game().codes("Unit")) == ["first", "second", "third", "last"]


def test_a_field_or_table_that_nothing_reads_is_a_warning(game, cli):
    game("kinds: {Spell: {cost: number}}\ntables: {ward: {keys: [Armour], type: number, default: 1}}")
    output = cli("check").output
    assert output.count("warning[unused]") == 2 and "cost" in output and "ward" in output
    assert "game: 2 warnings" in cli("check", "--strict", exits=1).output
