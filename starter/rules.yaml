# yaml-language-server: $schema=../schemas/@NAME@.schema.json
# How the game works. Its things and numbers are in content/@NAME@.
format: 1
title: @TITLE@
content: [../content/@NAME@]

kinds:
  DamageType: {}
  ArmourClass: {}
  Unit:
    damage_type: DamageType
    armour_class: ArmourClass
    attack: {type: number, min: 0}
    defense: {type: number, min: 0, default: 0}
    health: {type: number, min: 1}

constants:
  charge_bonus: 50%

tables:
  counter: {keys: [DamageType, ArmourClass], type: number, min: 0, default: 1}

pipelines:
  hit:
    description: The damage of one attack.
    inputs:
      attacker: Unit
      target: Unit
      charging: {type: boolean, default: false}
    outputs:
      damage: {type: number, min: 0}
    stages:
      - name: attack
        set: attacker.attack
      - name: charge
        when: charging
        multiply: 1 + charge_bonus
      - name: counter
        multiply: counter[attacker.damage_type, target.armour_class]
      - name: armour
        subtract: target.defense
      - name: minimum
        at_least: 1
