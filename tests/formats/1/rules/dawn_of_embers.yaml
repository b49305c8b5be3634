format: 1
title: Dawn of Embers
description: A real-time strategy game. Nothing is rounded, and range and movement are left out.
content: [../content/dawn_of_embers]

kinds:
  DamageType: {}
  ArmourClass: {}
  Role: {}
  Icon: {}
  Winner: {}
  Calling:
    melee: {type: number, min: 0, default: 1}
    ranged: {type: number, min: 0, default: 1}
    mage: {type: number, min: 0, default: 1}
    building_factor: {type: number, min: 0, default: 1, description: Multiplies what the owner's buildings take.}
  Player:
    combat_offense: {type: integer, min: 0, default: 0}
    combat_defense: {type: integer, min: 0, default: 0}
    building_defense: {type: integer, min: 0, default: 0}
    calling: {type: Calling, default: none}
  Status:
    damage_dealt: {type: number, min: 0, default: 1, takes: {attacker: Unit, target: Unit}}
    damage_taken: {type: number, min: 0, default: 1, takes: {attacker: Unit, target: Unit}}
  Unit:
    role: Role
    damage_type: DamageType
    armour_class: ArmourClass
    attack: {type: number, min: 0}
    defense: {type: number, min: 0, default: 0}
    health: {type: number, min: 1, default: 100}
    cooldown: {type: number, min: 0.01, default: 2, description: Seconds from one attack to the next.}
    cost: {type: number, min: 1, default: 100}
    is_ranged: {type: boolean, default: false}
    can_siege: {type: boolean, default: false}
    breaks_walls: {type: boolean, default: self.role == Role.siege or self.can_siege}
    bonus: {type: number, min: 0, default: 1, takes: {target: Unit}, description: This unit's own counters.}

constants:
  offense_per_point: 5%
  defense_per_point: 5%
  building_defense_per_point: 10%
  never: 1e300  # A time that no fight reaches.
  next_kill:
    description: When a side that has landed some volleys and hits lands the hit that fells its present target.
    type: number
    takes: {unit: Unit, count: integer, volleys: integer, landed: integer, needs: {type: integer, optional: true}}
    default: (volleys + (needs - mod(landed, needs) - 1) // count) * unit.cooldown if known(needs) else never

tables:
  counter: {keys: [DamageType, ArmourClass], type: number, min: 0, default: 1}

pipelines:
  hit:
    description: The damage of one attack.
    inputs: &hit_inputs
      attacker: Unit
      target: Unit
      hostile: {type: boolean, default: true}
      attacker_owner: {type: Player, default: {}}
      target_owner: {type: Player, default: {}}
      attacker_statuses: {type: set of Status, default: []}
      target_statuses: {type: set of Status, default: []}
    outputs:
      damage: {type: number, min: 0}
    stages:
      - name: friendly fire
        when: not hostile
        set: 0
        stop: true
      - name: no weapon  # A trade cart doesn't attack, so the minimum never lifts it to 1.
        when: attacker.attack == 0
        set: 0
        stop: true
      - name: attack
        set: attacker.attack
      - name: combat offense
        multiply: 1 + offense_per_point * attacker_owner.combat_offense
      - name: calling
        multiply: >
          attacker_owner.calling.melee if attacker.role in [Role.infantry, Role.cavalry]
          else attacker_owner.calling.ranged if attacker.role == Role.ranged
          else attacker_owner.calling.mage if attacker.role == Role.mage
          else 1
      - name: attacker status
        for: status in attacker_statuses
        multiply: status.damage_dealt(attacker, target)
      - name: counter
        multiply: counter[attacker.damage_type, target.armour_class]
      - name: unit bonus
        multiply: attacker.bonus(target)
      - name: building rule
        when: target.role == Role.building and not attacker.breaks_walls
        multiply: 25%
      - name: armour
        subtract: target.defense
      - name: minimum
        at_least: 1
      - name: combat defense
        when: target.role != Role.building
        multiply: max(25%, 1 - defense_per_point * target_owner.combat_defense)
      - name: building defense
        when: target.role == Role.building
        multiply: >
          max(25%, (1 - building_defense_per_point * target_owner.building_defense)
          * target_owner.calling.building_factor)
      - name: target status  # After both floors, so a hit can deal as little as 0.225.
        for: status in target_statuses
        multiply: status.damage_taken(attacker, target)

  icon:
    description: The attack icon on a unit's panel.
    inputs:
      unit: Unit
    outputs:
      shown: Icon
    stages:
      - name: siege
        when: unit.can_siege or unit.damage_type == DamageType.siege
        set: Icon.siege
        stop: true
      - name: ranged
        when: >
          unit.is_ranged or unit.damage_type in
          [DamageType.ranged, DamageType.fire, DamageType.water, DamageType.earth, DamageType.lightning]
        set: Icon.ranged
        stop: true
      - name: melee
        set: Icon.melee

  time_to_kill:
    description: How long one attacker takes to fell one target. Both outputs are null when a hit deals nothing.
    inputs: *hit_inputs
    outputs:
      hits: {type: integer, min: 1, optional: true}
      seconds: {type: number, min: 0, optional: true}
    stages:
      - name: one hit
        let:
          damage: hit(attacker, target, hostile, attacker_owner, target_owner, attacker_statuses, target_statuses).damage
      - name: count the hits  # The first one lands at time 0.
        when: damage > 0
        let:
          hits: max(1, ceil(target.health / damage))
          seconds: (hits - 1) * attacker.cooldown

  fight:
    description: Two groups fight to the end. Each focuses on one enemy at a time, and hits at the same moment all land.
    inputs:
      a: Unit
      b: Unit
      a_count: {type: integer, min: 0, default: 1}
      b_count: {type: integer, min: 0, default: 1}
      a_owner: {type: Player, default: {}}
      b_owner: {type: Player, default: {}}
    outputs:
      winner: Winner
      a_left: {type: integer, min: 0, default: a_count}
      b_left: {type: integer, min: 0, default: b_count}
      seconds: {type: number, min: 0, default: 0}
    stages:
      - name: hits to fell one enemy  # Counting whole hits, and not health, leaves nothing to drift.
        let:
          a_needs: time_to_kill(a, b, attacker_owner=a_owner, target_owner=b_owner).hits
          b_needs: time_to_kill(b, a, attacker_owner=b_owner, target_owner=a_owner).hits
      - name: nobody has attacked yet
        let: {a_volleys: 0, b_volleys: 0, a_landed: 0, b_landed: 0}
      - name: from one death to the next
        repeat: a_count + b_count
        until: a_left == 0 or b_left == 0 or not (known(a_needs) or known(b_needs))
        stages:
          - name: the next death
            let:
              seconds: >
                min(next_kill(a, a_left, a_volleys, a_landed, a_needs),
                next_kill(b, b_left, b_volleys, b_landed, b_needs))
          - name: every volley until then lands
            let:
              a_fired: seconds // a.cooldown + 1 - a_volleys
              b_fired: seconds // b.cooldown + 1 - b_volleys
              a_volleys: a_volleys + a_fired
              b_volleys: b_volleys + b_fired
              a_landed: a_landed + a_fired * a_left
              b_landed: b_landed + b_fired * b_left
          - name: a's dead fall
            when: known(b_needs)
            let:
              a_left: max(0, a_count - b_landed // b_needs)
          - name: b's dead fall
            when: known(a_needs)
            let:
              b_left: max(0, b_count - a_landed // a_needs)
      - name: who is left
        set: >
          Winner.unfinished if a_left > 0 and b_left > 0
          else Winner.a if a_left > 0
          else Winner.b if b_left > 0
          else Winner.draw

  equal_cost_fight:
    description: Each side spends the same budget. The margin is the cost of a's survivors less b's, over the budget.
    inputs:
      a: Unit
      b: Unit
      budget: {type: number, min: 1}
    outputs:
      margin: {type: number, min: -1, max: 1}
      winner: Winner
    stages:
      - name: buy and fight
        let:
          outcome: fight(a, b, budget // a.cost, budget // b.cost)
          winner: outcome.winner
      - name: margin
        set: (outcome.a_left * a.cost - outcome.b_left * b.cost) / budget
