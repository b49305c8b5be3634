examples:
  # The seven worked hits on the game's page.
  - {name: armour comes off every hit, run: hit, given: {attacker: swordsman, target: spearman}, expect: {damage: 10}}
  - {name: a knight hits a swordsman, run: hit, given: {attacker: knight, target: swordsman}, expect: {damage: 12}}
  - {name: a hit deals at least 1, run: hit, given: {attacker: shortbowman, target: warden}, expect: {damage: 1}}
  - {name: arrows barely scratch a ram, run: hit, given: {attacker: longbowman, target: battering_ram}, expect: {damage: 2}}
  - {name: a sword deals a quarter to a building, run: hit, given: {attacker: swordsman, target: house}, expect: {damage: 3.5}}
  - {name: a ram deals all of its attack, run: hit, given: {attacker: battering_ram, target: house}, expect: {damage: 8}}
  - {name: a ballista breaks no walls, run: hit, given: {attacker: ballista, target: house}, expect: {damage: 6.25}}

  # The rest of one hit.
  - name: exactly four units deal full damage to buildings
    expect: >
      [unit for unit in Unit if unit.attack > 0 and hit(unit, Unit.house).damage == unit.attack]
      == [Unit.battering_ram, Unit.catapult, Unit.trebuchet, Unit.cannon_ship]
  - name: no building has any defense
    expect: all(unit.defense == 0 for unit in Unit if unit.role == Role.building)
  - name: a shortbowman has 9 attack, and a warden 12 defense
    expect: Unit.shortbowman.attack == 9 and Unit.warden.defense == 12
  - name: allies take nothing
    run: hit
    given: {attacker: knight, target: swordsman, hostile: false}
    expect: {damage: 0}
  - name: offense and a captain multiply before armour
    run: hit
    given: {attacker: swordsman, target: spearman, attacker_owner: {combat_offense: 2}, attacker_statuses: [captains_command]}
    expect: {damage: 14 * 110% * 110% - 4}
  - name: a Calling's bonus goes by role
    expect: >
      [hit(Unit(Unit.swordsman, role=role), Unit.spearman, attacker_owner=Player(calling=Calling(melee=2, ranged=3, mage=4))).damage
      for role in [Role.infantry, Role.cavalry, Role.ranged, Role.mage, Role.siege, Role.support, Role.villager]]
      == [24, 24, 38, 52, 10, 10, 10]
  - name: combat defense takes 5% a point, after armour
    run: hit
    given: {attacker: swordsman, target: spearman, target_owner: {combat_defense: 4}}
    expect: {damage: 8}
  - name: a captain's protection comes after the floor of 25%
    run: hit
    given: {attacker: shortbowman, target: warden, target_owner: {combat_defense: 20}, target_statuses: [captains_command]}
    expect: {damage: 0.225}
  - name: building defense takes 10% a point
    run: hit
    given: {attacker: battering_ram, target: house, target_owner: {building_defense: 3, combat_defense: 5}}
    expect: {damage: 5.6}
  - name: a Calling's building factor multiplies that
    run: hit
    given: {attacker: battering_ram, target: house, target_owner: {building_defense: 3, calling: {building_factor: 50%}}}
    expect: {damage: 2.8}
  - name: and the two together have the floor of 25%
    run: hit
    given: {attacker: battering_ram, target: house, target_owner: {building_defense: 6, calling: {building_factor: 50%}}}
    expect: {damage: 2}

  # The panel icon.
  - {name: the ballista shows the siege icon, run: icon, given: {unit: ballista}, expect: {shown: siege}}
  - {name: so does an archer that can siege, run: icon, given: {unit: {extends: longbowman, can_siege: true}}, expect: {shown: siege}}
  - {name: a mage shows the ranged icon, run: icon, given: {unit: {extends: fire_mage, is_ranged: false}}, expect: {shown: ranged}}
  - {name: so does a thrown spear, run: icon, given: {unit: {extends: spearman, is_ranged: true}}, expect: {shown: ranged}}
  - {name: a villager shows the melee icon, run: icon, given: {unit: villager}, expect: {shown: melee}}

  # Time.
  - name: one attack a cooldown, the first at time 0
    run: time_to_kill
    given: {attacker: {extends: swordsman, cooldown: 2}, target: {extends: spearman, health: 45}}
    expect: {hits: 5, seconds: 8}
  - name: a trade cart deals nothing, and so never kills
    run: time_to_kill
    given: {attacker: trade_cart, target: villager}
    expect: {hits: null, seconds: null}
  - name: an attack has one target, however hard it hits
    run: fight
    given: {a: {extends: catapult, attack: 1000, cooldown: 5}, b: trade_cart, b_count: 3}
    expect: {winner: a, seconds: 10}
  - {name: twins fall together, run: fight, given: {a: knight, b: knight}, expect: {winner: draw, a_left: 0, b_left: 0}}
  - {name: two carts never finish, run: fight, given: {a: trade_cart, b: trade_cart}, expect: {winner: unfinished}}
