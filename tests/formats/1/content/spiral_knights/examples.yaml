examples:
  - name: each damage type has its colour
    expect: >
      [type.colour for type in [DamageType.normal, DamageType.piercing, DamageType.elemental, DamageType.shadow]]
      == [Colour.red, Colour.yellow, Colour.green, Colour.purple]

  # The families' table, as the hits and attacks that it gives.
  - {name: slimes are weak to shadow, run: hit, given: {weapon: acheron, target: jelly_cube, depth: 25}, expect: {colour: gold}}
  - {name: slimes are neutral to elemental, run: hit, given: {weapon: combuster, target: jelly_cube, depth: 25}, expect: {colour: blue}}
  - {name: slimes resist piercing, run: hit, given: {weapon: final_flourish, target: jelly_cube, depth: 25}, expect: {colour: gray}}
  - {name: beasts are weak to piercing, run: hit, given: {weapon: final_flourish, target: wolver, depth: 25}, expect: {colour: gold}}
  - {name: beasts are neutral to shadow, run: hit, given: {weapon: acheron, target: wolver, depth: 25}, expect: {colour: blue}}
  - {name: beasts resist elemental, run: hit, given: {weapon: combuster, target: wolver, depth: 25}, expect: {colour: gray}}
  - {name: gremlins are weak to shadow, run: hit, given: {weapon: acheron, target: thwacker, depth: 25}, expect: {colour: gold}}
  - {name: gremlins are neutral to piercing, run: hit, given: {weapon: final_flourish, target: thwacker, depth: 25}, expect: {colour: blue}}
  - {name: gremlins resist elemental, run: hit, given: {weapon: combuster, target: thwacker, depth: 25}, expect: {colour: gray}}
  - {name: constructs are weak to elemental, run: hit, given: {weapon: combuster, target: lumber, depth: 25}, expect: {colour: gold}}
  - {name: constructs are neutral to shadow, run: hit, given: {weapon: acheron, target: lumber, depth: 25}, expect: {colour: blue}}
  - {name: constructs resist piercing, run: hit, given: {weapon: final_flourish, target: lumber, depth: 25}, expect: {colour: gray}}
  - {name: fiends are weak to piercing, run: hit, given: {weapon: final_flourish, target: devilite, depth: 25}, expect: {colour: gold}}
  - {name: fiends are neutral to elemental, run: hit, given: {weapon: combuster, target: devilite, depth: 25}, expect: {colour: blue}}
  - {name: fiends resist shadow, run: hit, given: {weapon: acheron, target: devilite, depth: 25}, expect: {colour: gray}}
  - {name: the undead are weak to elemental, run: hit, given: {weapon: combuster, target: zombie, depth: 25}, expect: {colour: gold}}
  - {name: the undead are neutral to piercing, run: hit, given: {weapon: final_flourish, target: zombie, depth: 25}, expect: {colour: blue}}
  - {name: the undead resist shadow, run: hit, given: {weapon: acheron, target: zombie, depth: 25}, expect: {colour: gray}}
  - name: each family deals its own type
    expect: >
      [family.deals for family in [Family.slime, Family.beast, Family.gremlin, Family.construct, Family.fiend, Family.undead]]
      == [DamageType.piercing, DamageType.piercing, DamageType.elemental, DamageType.elemental, DamageType.shadow, DamageType.shadow]

  # A knight hits a monster.
  - name: a Leviathan Blade loses the neutral defence of 138.15
    run: hit
    given: {weapon: leviathan_blade, target: zombie, depth: 25}
    expect: {damage: 196.55, shown: 197, colour: blue}
  - name: a level of bonus is 6.8% of that
    expect: >
      round_half_up(1000 * hit(Weapon.leviathan_blade, Monster.zombie, 25, global_bonus=1).damage
      / hit(Weapon.leviathan_blade, Monster.zombie, 25).damage) == 1068
  - name: global and family levels add
    run: hit
    given: {weapon: leviathan_blade, target: zombie, depth: 25, global_bonus: 2, family_bonus: {undead: 3, slime: 1}}
    expect: {damage: 334.7 * 120% - 138.15}
  - name: six levels are the most
    run: hit
    given: {weapon: leviathan_blade, target: zombie, depth: 25, global_bonus: 4, family_bonus: {undead: 4}}
    expect: {damage: 334.7 * 124% - 138.15}
  - name: Radiant Sun Shards have a bonus against fiends built in
    expect: hit(Weapon.radiant_sun_shards, Monster.devilite, 25).damage > hit(Weapon.radiant_sun_shards, Monster.wolver, 25).damage
  - name: a two-type weapon splits its gross in half
    run: knight_attack
    given: {weapon: acheron, depth: 25}
    expect: {packet: {normal: 264.5, shadow: 264.5}}
  - name: each half meets its own defence
    run: hit
    given: {weapon: acheron_finisher, target: jelly_cube, depth: 25}
    expect: {damage: (312.1 - 138.15) + (312.1 - 69.075)}
  - name: numbers are small gray, normal blue or large brown, and gold comes with stars
    expect: >
      [colour.numbers for colour in [HitColour.gray, HitColour.blue, HitColour.gold]] == ["small gray", "normal blue", "large brown"]
      and [colour for colour in HitColour if colour.stars] == [HitColour.gold]
  - {name: a recorded blast on a weak monster, run: hit, given: {weapon: blast, target: wolver, depth: 24}, expect: {shown: 128}}
  - {name: a recorded blast on a neutral monster, run: hit, given: {weapon: blast, target: zombie, depth: 24}, expect: {shown: 70}}
  - {name: a recorded blast on a resistant monster, run: hit, given: {weapon: blast, target: jelly_cube, depth: 24}, expect: {shown: 24}}

  # What a knight is hit by.
  - name: tier 1 is all normal, whatever the telegraph
    run: monster_attack
    given: {attacker: zombie, gross: 60, tier: 1, style: pure}
    expect: {packet: {normal: 60}}
  - name: except on Elite
    run: monster_attack
    given: {attacker: zombie, gross: 60, tier: 1, style: mixed, elite: true}
    expect: {packet: {normal: 30, shadow: 30}}
  - name: tier 2 may be normal
    run: monster_attack
    given: {attacker: wolver, gross: 60, tier: 2, style: plain}
    expect: {packet: {normal: 60}}
  - name: tier 2 may be mixed
    run: monster_attack
    given: {attacker: wolver, gross: 60, tier: 2, style: mixed}
    expect: {packet: {normal: 30, piercing: 30}}
  - name: tier 2 is never without normal
    run: monster_attack
    given: {attacker: wolver, gross: 60, tier: 2, style: pure}
    refused: needs tier 3
  - name: tier 3 may be purely of the family's type
    run: monster_attack
    given: {attacker: gun_puppy, gross: 60, tier: 3, style: pure}
    expect: {packet: {elemental: 60}}
  - {name: floor spikes are piercing, run: hazard_attack, given: {hazard: floor_spikes, gross: 50}, expect: {packet: {piercing: 50}}}

  # A knight is hit.
  - name: armour reduces a hit, and the rest comes off health
    run: knight_hit
    given: {packet: {normal: 300}, armour: skolver, health: 200}
    expect: {damage: 158, health_left: 42}
  - name: a hit of under twice the defence is cut by the curve
    run: knight_hit
    given: {packet: {piercing: 115}, armour: skolver, health: 200}
    expect: {damage: 115 * (0.5 - 0.19)}
  - name: ancient plate has 301 normal defence, and none that it doesn't list
    run: knight_hit
    given: {packet: {normal: 700, shadow: 25}, armour: ancient_plate, health: 600}
    expect: {damage: 399 + 25}
  - name: a marker is a quarter of a bar, and each type is rounded up alone
    run: knight_hit
    given: {packet: {normal: 40, elemental: 11, shadow: 1}, armour: none, health: 200}
    expect: {damage: 52, markers: {red: 4, green: 2, purple: 1}}
  - name: a bar and a half survives a fatal hit with one bar
    run: knight_hit
    given: {packet: {shadow: 500}, armour: skolver, health: 60}
    expect: {health_left: 40}
  - {name: any less is death, run: knight_hit, given: {packet: {shadow: 500}, armour: skolver, health: 59}, expect: {health_left: 0}}
  - name: ancient plate doesn't save its wearer on spikes
    expect: knight_hit(hazard_attack(Hazard.floor_spikes, 500).packet, Armour.ancient_plate, 200).health_left == 0
  - name: nothing saves a knight from another knight
    expect: knight_hit(knight_attack(Weapon.acheron, 25).packet, Armour.skolver, 200, pvp=true).health_left == 0
  - name: nor from a hit that isn't survivable
    run: knight_hit
    given: {packet: {shadow: 500}, armour: skolver, health: 200, survivable: false}
    expect: {health_left: 0}

  # Healing.
  - name: silkwings and menders heal others, other gremlins use capsules, and two slimes heal from statuses
    expect: >
      [each.heals_by for each in [Monster.silkwing, Monster.gremlin_mender, Monster.thwacker, Monster.oiler, Monster.quicksilver]]
      == [Healing.silkwing, Healing.mender, Healing.capsule, Healing.burning, Healing.supercharge]
  - {name: a mender heals, run: heal, given: {source: mender, amount: 40, health: 50, max_health: 100}, expect: {health_left: 90}}
  - {name: healing stops at full health, run: heal, given: {source: burning, amount: 40, health: 90, max_health: 100}, expect: {health_left: 100}}
  - name: a poisoned monster can't heal itself or regenerate
    expect: >
      all(heal(source, 40, 50, 100, poisoned=true).health_left == 50
      for source in [Healing.capsule, Healing.burning, Healing.supercharge, Healing.regeneration])
  - name: a poisoned monster loses health to a mender or a silkwing
    expect: all(heal(source, 40, 50, 100, poisoned=true).health_left == 40 for source in [Healing.mender, Healing.silkwing])
