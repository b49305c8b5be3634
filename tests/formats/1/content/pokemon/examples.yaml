examples:
  # The rest change one thing about this move, whose highest roll is 46.
  - name: a move has 16 rolls, from 85% to 100%
    run: hit
    given: &tackle
      {level: 50, attack: 100, defense: 100, power: 100, category: physical, move_type: normal,
       attacker_types: [grass], defender_types: [normal]}
    expect: 39 <= damage <= 46 and probability(damage == 46) == 1 / 16
  - {name: an immune defender takes 0, run: hit, given: {<<: *tackle, defender_types: [ghost, dark]}, expect: {damage: 0}}
  - {name: two weaknesses multiply, run: hit, given: {<<: *tackle, move_type: ice, defender_types: [ground, dragon]}, expect: 156 <= damage <= 184}
  - {name: two resistances round down once, run: hit, given: {<<: *tackle, defender_types: [rock, steel]}, expect: 9 <= damage <= 11}
  - {name: two stages up double a stat, run: hit, given: {<<: *tackle, attack_stage: 2}, expect: 76 <= damage <= 90}
  - {name: two stages down halve it, run: hit, given: {<<: *tackle, attack_stage: -2}, expect: 20 <= damage <= 24}
  - {name: a stat is at least 1, expect: "staged(1, -6) == 1"}
  - {name: a critical hit adds half, run: hit, given: {<<: *tackle, critical: true}, expect: 58 <= damage <= 69}
  - name: and ignores the stages that work against it
    run: hit
    given: {<<: *tackle, critical: true, attack_stage: -6, defense_stage: 6}
    expect: 58 <= damage <= 69
  - {name: sun helps fire, run: hit, given: {<<: *tackle, move_type: fire, weather: sun}, expect: 58 <= damage <= 69}
  - {name: rain helps water, run: hit, given: {<<: *tackle, move_type: water, weather: rain}, expect: 58 <= damage <= 69}
  - {name: sun halves water, run: hit, given: {<<: *tackle, move_type: water, weather: sun}, expect: 19 <= damage <= 23}
  - {name: rain halves fire, run: hit, given: {<<: *tackle, move_type: fire, weather: rain}, expect: 19 <= damage <= 23}
  - {name: the attacker's own type adds half, run: hit, given: {<<: *tackle, move_type: grass}, expect: 58 <= damage <= 69}
  - {name: a burn halves a physical move, run: hit, given: {<<: *tackle, burned: true}, expect: 19 <= damage <= 23}
  - {name: but not a special one, run: hit, given: {<<: *tackle, burned: true, category: special}, expect: 39 <= damage <= 46}
  - name: any other defender takes at least 1
    run: hit
    given: {<<: *tackle, power: 1, defender_types: [rock, steel]}
    expect: {damage: 1}
  - name: damage wraps round at 65536
    run: hit
    given: {<<: *tackle, level: 100, attack: 999, defense: 1}
    expect: 71330 - 65536 <= damage <= 83918 - 65536

  - {name: reflect halves a physical move, run: hit, given: {<<: *tackle, modifiers: [reflect, light_screen]}, expect: 19 <= damage <= 23}
  - {name: light screen halves a special one, run: hit, given: {<<: *tackle, category: special, modifiers: [reflect, light_screen]}, expect: 19 <= damage <= 23}
  - {name: a critical hit passes a screen, run: hit, given: {<<: *tackle, critical: true, modifiers: [reflect]}, expect: 58 <= damage <= 69}
  - {name: sniper adds half to a critical hit, run: hit, given: {<<: *tackle, critical: true, modifiers: [sniper]}, expect: 87 <= damage <= 103}
  - {name: tinted lens doubles a resisted move, run: hit, given: {<<: *tackle, defender_types: [rock], modifiers: [tinted_lens]}, expect: 38 <= damage <= 46}
  - {name: neuroforce adds a quarter on a weakness, run: hit, given: {<<: *tackle, move_type: fighting, modifiers: [neuroforce]}, expect: 97 <= damage <= 115}
  - {name: filter takes a quarter off it, run: hit, given: {<<: *tackle, move_type: fighting, modifiers: [filter]}, expect: 58 <= damage <= 69}
  - {name: an expert belt adds a fifth to it, run: hit, given: {<<: *tackle, move_type: fighting, modifiers: [expert_belt]}, expect: 94 <= damage <= 110}
  - {name: a life orb adds 30%, run: hit, given: {<<: *tackle, modifiers: [life_orb]}, expect: 51 <= damage <= 60}
  - {name: multiscale halves at full health, run: hit, given: {<<: *tackle, modifiers: [multiscale]}, expect: 19 <= damage <= 23}

  - name: so multiscale acts on the first hit only  # Two halved hits would deal 46 at most.
    run: knock_out
    given: {<<: *tackle, modifiers: [multiscale], defender_hp: 58}
    expect: {fainted: true, hits: 2}
  - name: and not at all on a wounded defender
    run: knock_out
    given: {<<: *tackle, modifiers: [multiscale], full_health: false, defender_hp: 39}
    expect: {fainted: true, hits: 1}
  - {name: four hits are tried, run: knock_out, given: {<<: *tackle, defender_hp: 185}, expect: {fainted: false, hits: 4}}
