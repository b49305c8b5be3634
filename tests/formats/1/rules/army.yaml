format: 1
title: Army battles
description: Two armies strike at once. Damage is spread over stacks, and one roll turns fractional kills into bodies.
content: [../content/army]

kinds:
  Unit:
    attack: {type: number, min: 0}
    health: {type: number, min: 1}
    armour: {type: number, min: 0, default: 0}
    toughness: {type: number, min: 1, default: 1 + self.armour / 100}
    effective_health: {type: number, min: 1, default: self.health * self.toughness}
    deadly_rate:  # The `rate` in `strike` that wipes out a stack of these, whatever its size.
      {type: number, min: 1, default: self.effective_health * self.toughness}

constants:
  roll_threshold: 10%  # A smaller remainder never kills.
  damage_of:
    type: number
    takes: {army: map of Unit to integer}
    default: sum(army[unit] * unit.attack for unit in army)
  health_of:
    description: An army's effective health.
    type: number
    takes: {army: map of Unit to integer}
    default: sum(army[unit] * unit.effective_health for unit in army)

pipelines:
  bodies:
    description: Turns one stack's fractional kills into dead units.
    inputs:
      kills: {type: number, min: 0}
    outputs:
      dead: {type: integer, min: 0}
    stages:
      - name: the whole part dies
        set: floor(kills)
      - name: the remainder
        when: kills - dead >= roll_threshold and chance(kills - dead)
        add: 1

  strike:
    description: What some damage does to an army.
    inputs:
      damage: {type: number, min: 0}
      army: {type: map of Unit to integer, min: 0}
    outputs:
      losses: {type: map of Unit to integer, min: 0}
    stages:
      - name: light armour soaks up more  # A stack takes `rate` damage for each unit, over that unit's toughness.
        let:
          standing: "[unit for unit in army if army[unit] > 0]"
          rate: damage / sum(army[unit] / unit.toughness for unit in standing) if len(standing) > 0 else 0
      - name: a wiped-out stack passes the rest on  # Which may wipe out another.
        repeat: len(standing)
        until: all(rate <= unit.deadly_rate for unit in standing)
        stages:
          - name: who still stands
            let:
              standing: "[unit for unit in standing if rate < unit.deadly_rate]"
              spent: sum(army[unit] * unit.effective_health for unit in army if unit not in standing)
          - name: share out the rest
            when: len(standing) > 0
            let:
              rate: (damage - spent) / sum(army[unit] / unit.toughness for unit in standing)
      - name: kills become bodies
        set: "{unit: bodies(army[unit] * min(1, rate / unit.deadly_rate)).dead for unit in army}"

  clash:
    description: One round, in which both sides strike at once. Wounds don't carry over.
    inputs:
      attackers: {type: map of Unit to integer, min: 0}
      defenders: {type: map of Unit to integer, min: 0}
    outputs:
      defender_losses: {type: map of Unit to integer, min: 0}
      attacker_losses: {type: map of Unit to integer, min: 0}
    stages:
      - name: the attackers strike
        let:
          defender_losses: strike(damage_of(attackers), defenders).losses
      - name: the defenders strike back
        let:
          attacker_losses: strike(damage_of(defenders), attackers).losses

  waves:
    description: The same attack several times, with fresh attackers each time.
    inputs:
      attackers: {type: map of Unit to integer, min: 0}
      defenders: {type: map of Unit to integer, min: 0}
      count: {type: integer, min: 0}
    outputs:
      survivors: {type: map of Unit to integer, min: 0, default: defenders}
      destroyed: {type: number, min: 0, description: The defenders' lost effective health.}
    stages:
      - name: each wave
        repeat: count
        stages:
          - name: the dead leave the field
            let:
              losses: clash(attackers, survivors).defender_losses
              survivors: "{unit: survivors[unit] - losses[unit] for unit in survivors}"
      - name: count the cost
        let:
          destroyed: "health_of({unit: defenders[unit] - survivors[unit] for unit in defenders})"
