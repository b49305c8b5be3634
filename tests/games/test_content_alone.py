"""What a game's makers would add next needs an overlay of content, and no stage."""

import ruleengine

MOVE = {
    "level": 50,
    "attack": 100,
    "defense": 100,
    "power": 100,
    "category": "special",
    "move_type": "fire",
    "attacker_types": [],
    "defender_types": ["normal"],
}


def test_a_new_pokemon_modifier(write, cli):
    overlay = write("scales.yaml", "Modifier: {ice_scales: {factor: 2048, active: category == Category.special}}")
    odds = ruleengine.load("pokemon", overlay).pipeline("hit", output="damage").odds
    assert max(odds(**MOVE, modifiers=["ice_scales"])) == 23
    assert max(odds(**MOVE | {"category": "physical"}, modifiers=["ice_scales"])) == 46
    cli("check", "pokemon", "--overlay", overlay, "--strict")


def test_a_new_monster_family_and_damage_type(write, cli):
    overlay = write(
        "void.yaml",
        """
        Colour: [black]
        DamageType: {void: {colour: black}}
        Family: {swarm: {deals: void}}
        Monster: {drone: {family: swarm}}
        Weapon: {rift: {extends: acheron, types: [normal, void]}}
        matchup:
          swarm: {shadow: weak, void: resistant}
          slime: {void: weak}
        """,
    )
    rules = ruleengine.load("spiral_knights", overlay)
    hit = rules.pipeline("hit")
    shadow_on_slime = hit(weapon="acheron", target="jelly_cube", depth=25)
    assert hit(weapon="acheron", target="drone", depth=25) == shadow_on_slime
    assert hit(weapon="rift", target="jelly_cube", depth=25) == shadow_on_slime
    assert [hit(weapon="rift", target=target, depth=25).colour for target in ("drone", "wolver")] == ["gray", "blue"]
    packet = rules.pipeline("monster_attack")(attacker="drone", gross=30, tier=3, style="pure").packet
    assert rules.pipeline("knight_hit")(packet=packet, armour="skolver", health=100).markers == {"black": 3}
    cli("check", "spiral_knights", "--overlay", overlay, "--strict")


def test_new_content_may_deal_normal_damage_or_share_a_colour(write):
    overlay = write("more.yaml", "DamageType: {blunt: {colour: red}}\nFamily: {slime: {deals: normal}}")
    rules = ruleengine.load("spiral_knights", overlay)
    assert rules.pipeline("monster_attack")(attacker="oiler", gross=30, tier=2, style="mixed").packet == {"normal": 30}
    assert rules.pipeline("knight_hit")(packet={"normal": 1, "blunt": 1}, armour="none", health=9).markers == {"red": 2}
