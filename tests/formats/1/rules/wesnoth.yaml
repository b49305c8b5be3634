format: 1
title: Battle for Wesnoth
description: One duel, by the rules of version 1.16.
content: [../content/wesnoth]

kinds:
  DamageType: {}
  Special: {}
  Alignment:
    sign: {type: integer, description: What the lawful bonus is multiplied by.}
  Weapon:
    damage: {type: integer, min: 0}
    strikes: {type: integer, min: 0}
    type: DamageType
    specials: {type: set of Special, default: []}
  Side:
    max_hp: {type: integer, min: 1}
    hp: {type: integer, min: 1, default: self.max_hp}
    level: {type: integer, min: 0, default: 1}
    alignment: {type: Alignment, default: neutral}
    fearless: {type: boolean, default: false}
    leader_level: {type: integer, min: 0, optional: true}
    terrain_defense: {type: integer, min: 0, max: 100, default: 40}
    resistance: {type: map of DamageType to integer, max: 100, default: {}}
    slowed: {type: boolean, default: false}
    undrainable: {type: boolean, default: false}
    weapon: {type: Weapon, optional: true}
    has:
      type: boolean
      takes: {special: Special}
      default: known(self.weapon) and special in self.weapon.specials

constants:
  drain:
    description: What a striker gains from the hit points that it removed.
    type: integer
    takes: {striker: Side, foe: Side, removed: integer}
    default: removed // 2 if striker.has(Special.drain) and not foe.undrainable else 0

pipelines:
  strike:
    description: What one strike deals if it hits, and its chance to.
    inputs:
      striker: Side
      foe: Side
      attacking: {type: boolean, default: true}
      lawful_bonus: &lawful_bonus {type: integer, min: -100, max: 100, default: 0, description: "-25 at night, 25 by day."}
      slowed: {type: boolean, default: striker.slowed}
    outputs:
      damage: {type: integer, min: 0, default: 0}
      to_hit: {type: number, min: 0, max: 1, default: 0}
    stages:
      - name: no weapon
        when: not known(striker.weapon)
        stop: true
      - name: charge doubles both sides
        let:
          base: striker.weapon.damage * (2 if (striker if attacking else foe).has(Special.charge) else 1)
      - name: time of day
        let:
          bonus: lawful_bonus * striker.alignment.sign
      - name: fearless
        when: striker.fearless
        let:
          bonus: max(0, bonus)
      - name: leadership
        when: known(striker.leader_level)
        let:
          bonus: bonus + 25 * max(0, striker.leader_level - striker.level)
      - name: resistance and slow
        let:
          exact: base * (100 + bonus) * (100 - get(foe.resistance, striker.weapon.type, 0)) / (20000 if slowed else 10000)
      - name: round once  # An exact half goes toward the base damage.
        set: round_half_down(exact) if exact > base else round_half_up(exact)
      - name: minimum
        when: base > 0
        at_least: 1
      - name: terrain
        let:
          to_hit: (100 - foe.terrain_defense) / 100
      - name: magical
        when: striker.has(Special.magical)
        let:
          to_hit: 70%
      - name: marksman
        when: attacking and striker.has(Special.marksman)
        let:
          to_hit: max(to_hit, 60%)

  duel:
    description: One attack, with the defender's strikes in return.
    inputs:
      attacker: Side
      defender: Side
      lawful_bonus: *lawful_bonus
    outputs:
      attacker_hp: {type: integer, min: 0, default: attacker.hp}
      defender_hp: {type: integer, min: 0, default: defender.hp}
      attacker_slowed: {type: boolean, default: attacker.slowed}
      defender_slowed: {type: boolean, default: defender.slowed}
    stages:
      - name: hit points
        require: attacker.hp <= attacker.max_hp and defender.hp <= defender.max_hp
        message: a side's hp can't be above its max_hp
      - name: the order of strikes  # True stands for the attacker.
        let:
          leader: attacker.has(Special.firststrike) or not defender.has(Special.firststrike)
          strikes: "[side.weapon.strikes if known(side.weapon) else 0 for side in [attacker, defender]]"
          order: "[turn for n in range(max(strikes)) for turn in [leader, not leader] if n < strikes[0 if turn else 1]]"
          attacker_to_hit: strike(attacker, defender, true).to_hit
          defender_to_hit: strike(defender, attacker, false).to_hit
          removed: 0
      - name: rounds
        repeat: 30 if attacker.has(Special.berserk) or defender.has(Special.berserk) else 1
        stages:
          - name: strikes
            for: attacking in order
            stages:
              - name: the attacker hits
                when: attacking and chance(attacker_to_hit)
                let:
                  removed: min(defender_hp, strike(attacker, defender, true, lawful_bonus, attacker_slowed).damage)
                  defender_hp: defender_hp - removed
                  attacker_hp: min(attacker.max_hp, attacker_hp + drain(attacker, defender, removed))
                  defender_slowed: defender_slowed or attacker.has(Special.slow)
              - name: the defender hits
                when: not attacking and chance(defender_to_hit)
                let:
                  removed: min(attacker_hp, strike(defender, attacker, false, lawful_bonus, defender_slowed).damage)
                  attacker_hp: attacker_hp - removed
                  defender_hp: min(defender.max_hp, defender_hp + drain(defender, attacker, removed))
                  attacker_slowed: attacker_slowed or defender.has(Special.slow)
              - name: a death ends the duel
                when: attacker_hp == 0 or defender_hp == 0
                stop: true
