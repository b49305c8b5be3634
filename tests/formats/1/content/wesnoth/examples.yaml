examples:
  # One strike.
  - name: 6 at +25% is 7, since a half goes toward the base damage
    run: strike
    given:
      striker: &lawful {max_hp: 30, alignment: lawful, weapon: &sword {damage: 6, strikes: 1, type: blade}}
      foe: &unarmed {max_hp: 30, terrain_defense: 60}
      lawful_bonus: 25
    expect: {damage: 7, to_hit: 40%}
  - {name: 6 at -25% is 5, run: strike, given: {striker: *lawful, foe: *unarmed, lawful_bonus: -25}, expect: {damage: 5}}
  - {name: night helps the chaotic, run: strike, given: {striker: {<<: *lawful, alignment: chaotic}, foe: *unarmed, lawful_bonus: -25}, expect: {damage: 7}}
  - {name: the neutral ignore the time, run: strike, given: {striker: {<<: *lawful, alignment: neutral}, foe: *unarmed, lawful_bonus: 25}, expect: {damage: 6}}
  - {name: the fearless ignore a bad time, run: strike, given: {striker: {<<: *lawful, fearless: true}, foe: *unarmed, lawful_bonus: -25}, expect: {damage: 6}}
  - {name: a leader adds 25% for each level above, run: strike, given: {striker: {<<: *lawful, level: 1, leader_level: 3}, foe: *unarmed}, expect: {damage: 9}}
  - {name: resistance multiplies, run: strike, given: {striker: *lawful, foe: {<<: *unarmed, resistance: {blade: -100}}, lawful_bonus: 25}, expect: {damage: 15}}
  - {name: slow halves before the one rounding, run: strike, given: {striker: {<<: *lawful, slowed: true}, foe: *unarmed, lawful_bonus: -25}, expect: {damage: 2}}
  - {name: a strike deals at least 1, run: strike, given: {striker: *lawful, foe: {<<: *unarmed, resistance: {blade: 100}}}, expect: {damage: 1}}
  - {name: unless the weapon's damage is 0, run: strike, given: {striker: {max_hp: 30, weapon: {<<: *sword, damage: 0}}, foe: *unarmed}, expect: {damage: 0}}
  - name: a charge doubles the attacker's damage
    run: strike
    given: {striker: &charger {max_hp: 30, weapon: {<<: *sword, specials: [charge]}}, foe: *lawful}
    expect: {damage: 12}
  - {name: and the defender's, run: strike, given: {striker: *lawful, foe: *charger, attacking: false}, expect: {damage: 12}}
  - {name: but a defender can't charge, run: strike, given: {striker: *charger, foe: *lawful, attacking: false}, expect: {damage: 6}}
  - {name: magic hits 70% of the time, run: strike, given: {striker: mage, foe: {max_hp: 30, terrain_defense: 20}}, expect: {to_hit: 70%}}
  - {name: a marksman hits at least 60% of the time, run: strike, given: {striker: marksman, foe: *unarmed}, expect: {to_hit: 60%}}
  - {name: but only when attacking, run: strike, given: {striker: marksman, foe: *unarmed, attacking: false}, expect: {to_hit: 40%}}

  # The duel. A terrain defense of 0 makes every strike hit.
  - name: the attacker leads, and a death ends the duel at once
    run: duel
    given: {attacker: &frail {max_hp: 5, terrain_defense: 0, weapon: *sword}, defender: *frail}
    expect: {attacker_hp: 5, defender_hp: 0}
  - name: a defender with first strike leads
    run: duel
    given: {attacker: *frail, defender: &quick {<<: *frail, weapon: {<<: *sword, specials: [firststrike]}}}
    expect: {attacker_hp: 0, defender_hp: 5}
  - {name: unless the attacker has it too, run: duel, given: {attacker: *quick, defender: *quick}, expect: {defender_hp: 0}}
  - name: a side with no strikes left is skipped
    run: duel
    given:
      attacker: &sturdy {max_hp: 30, terrain_defense: 0, weapon: *sword}
      defender: {<<: *sturdy, weapon: {<<: *sword, strikes: 3}}
    expect: {attacker_hp: 12, defender_hp: 24}
  - name: drain gains half of what was removed, rounded down
    run: duel
    given: {attacker: &drainer {max_hp: 30, hp: 10, weapon: {<<: *sword, specials: [drain]}}, defender: *frail}
    expect: {attacker_hp: 12}
  - {name: up to the maximum, run: duel, given: {attacker: {<<: *drainer, hp: 29}, defender: *frail}, expect: {attacker_hp: 30}}
  - {name: and nothing from the undrainable, run: duel, given: {attacker: *drainer, defender: {<<: *frail, undrainable: true}}, expect: {attacker_hp: 10}}
  - name: a slowing hit halves the answer
    run: duel
    given: {attacker: &slower {<<: *sturdy, weapon: {<<: *sword, specials: [slow]}}, defender: *sturdy}
    expect: {attacker_hp: 27, defender_slowed: true, attacker_slowed: false}
  - {name: even a killing hit slows, run: duel, given: {attacker: *slower, defender: *frail}, expect: {defender_hp: 0, defender_slowed: true}}
  - name: berserk on either weapon makes 30 rounds
    run: duel
    given: {attacker: {max_hp: 200, terrain_defense: 0}, defender: {max_hp: 30, weapon: {<<: *sword, specials: [berserk]}}}
    expect: {attacker_hp: 200 - 30 * 6, defender_hp: 30}
