format: 1
title: Pokémon
description: One damaging move in a generation 9 single battle. Every step is in whole numbers, and every rounding counts.
content: [../content/pokemon]

kinds:
  Type: {}
  Category: {}
  Weather:
    factor: {type: map of Type to integer, min: 0, default: {}, description: "In 4096ths, by the move's type."}
  Modifier:
    factor: {type: integer, min: 0, description: In 4096ths.}
    active:
      type: boolean
      takes: {category: Category, critical: boolean, effectiveness: number, full_health: boolean}
      default: true

constants:
  scale:
    description: "`x` times a factor in 4096ths. A half rounds down."
    type: integer
    takes: {x: integer, factor: integer}
    default: (x * factor + 2047) // 4096
  staged:
    description: A stat after its stage.
    type: integer
    takes: {stat: integer, stage: integer}
    default: max(1, stat * (2 + stage) // 2 if stage >= 0 else stat * 2 // (2 - stage))

tables:
  chart: {keys: [Type, Type], type: number, min: 0, default: 1, description: A move's type against a defender's.}

pipelines:
  hit:
    description: The damage of one move.
    inputs: &hit_inputs
      level: {type: integer, min: 1, max: 100}
      attack: {type: integer, min: 1, max: 9999}
      defense: {type: integer, min: 1, max: 9999}
      power: {type: integer, min: 1, max: 999}
      category: Category
      move_type: Type
      attacker_types: set of Type
      defender_types: set of Type
      attack_stage: {type: integer, min: -6, max: 6, default: 0}
      defense_stage: {type: integer, min: -6, max: 6, default: 0}
      critical: {type: boolean, default: false}
      burned: {type: boolean, default: false}
      weather: {type: Weather, default: none}
      modifiers: {type: set of Modifier, default: []}
      full_health: {type: boolean, default: true}
    outputs:
      damage: {type: integer, min: 0}
    stages:
      - name: type chart
        let:
          effectiveness: product(chart[move_type, type] for type in defender_types)
      - name: immunity
        when: effectiveness == 0
        set: 0
        stop: true
      - name: stat stages  # A critical hit ignores those that work against it.
        let:
          a: staged(attack, max(0, attack_stage) if critical else attack_stage)
          d: staged(defense, min(0, defense_stage) if critical else defense_stage)
      - name: base damage
        set: (2 * level // 5 + 2) * power * a // d // 50 + 2
      - name: weather
        when: move_type in weather.factor
        set: scale(damage, weather.factor[move_type])
      - name: critical hit
        when: critical
        set: damage * 3 // 2
      - name: random roll
        set: damage * roll(85, 100) // 100
      - name: same type bonus
        when: move_type in attacker_types
        set: scale(damage, 6144)
      - name: effectiveness
        set: floor(damage * effectiveness)
      - name: burn
        when: burned and category == Category.physical
        set: damage // 2
      - name: no modifier yet
        let: {chain: 4096}
      - name: chain the modifiers  # Here a half rounds up.
        for: modifier in modifiers
        when: modifier.active(category, critical, effectiveness, full_health)
        let:
          chain: (chain * modifier.factor + 2048) // 4096
      - name: apply the chain
        set: scale(damage, chain)
      - name: minimum
        at_least: 1
      - name: sixteen bits  # A huge hit wraps round, even to 0.
        set: mod(damage, 65536)

  knock_out:
    description: The same move again and again, until the defender faints or `max_hits` have landed.
    inputs:
      <<: *hit_inputs
      defender_hp: {type: integer, min: 1}
      max_hits: {type: integer, min: 0, max: 100, default: 4}
    outputs:
      fainted: {type: boolean, default: false}
      hits: {type: integer, min: 0, default: 0}
    stages:
      - name: no damage yet
        let: {hp: defender_hp}
      - name: each hit
        repeat: max_hits
        until: fainted
        let:
          hp: >
            max(0, hp - hit(level, attack, defense, power, category, move_type, attacker_types, defender_types,
            attack_stage, defense_stage, critical, burned, weather, modifiers, full_health and hp == defender_hp).damage)
          hits: hits + 1
          fainted: hp == 0
