# The first two are too large for `check`, so `audit` searches them. Both fail on army_round_up.
laws:
  - name: no attack destroys more than the damage it deals
    description: On average, and counted in effective health.
    for: &battles
      attackers: {type: map of Unit to integer, min: 0, max: 300}
      defenders: {type: map of Unit to integer, min: 0, max: 300}
      count: {type: integer, min: 1, max: 3}
    holds: mean(waves(attackers, defenders, count).destroyed) <= count * damage_of(attackers)
  - name: splitting an attack gains next to nothing
    description: On average, at most a tenth of one unit's effective health for each defending type.
    for: *battles
    holds: >
      mean(waves(attackers, defenders, count).destroyed)
      <= mean(waves({unit: count * attackers[unit] for unit in attackers}, defenders, 1).destroyed)
      + sum(unit.effective_health / 10 for unit in defenders if defenders[unit] > 0)

  - name: the dead are within one of the kills
    for: {hundredths: range(301)}
    holds: probability(abs(bodies(hundredths / 100).dead - hundredths / 100) < 1) == 1
  - name: more damage never kills fewer
    for: &strikes {a: Unit, b: Unit, damage: [5, 50, 400, 1500, 9000]}
    holds: >
      mean(strike(damage + 10, {a: 3} | {b: 7}).losses[b]) >= mean(strike(damage, {a: 3} | {b: 7}).losses[b])
  - name: a stack never loses more than it has
    for: *strikes
    holds: "probability(strike(damage, {a: 3} | {b: 7}).losses[b] <= 7) == 1"
  - name: little damage is wasted while anyone stands
    description: On average, under a tenth of one unit for each stack.
    for: *strikes
    holds: >
      mean(health_of(strike(damage, {a: 3} | {b: 7}).losses))
      >= min(damage, health_of({a: 3} | {b: 7})) - health_of({a: 1} | {b: 1}) / 10
  - name: the lighter and frailer of two equal stacks loses more
    for: *strikes
    where: a.armour < b.armour and a.health <= b.health
    holds: "mean(strike(damage, {a: 5, b: 5}).losses[a]) >= mean(strike(damage, {a: 5, b: 5}).losses[b])"
  - name: more armour never hurts
    for: {unit: Unit}
    holds: Unit(unit, armour=unit.armour + 1).effective_health > unit.effective_health >= unit.health
  - name: attacking is no better than defending
    for: {a: Unit, b: Unit, count: [1, 10, 100]}
    holds: "mean(clash({a: count}, {b: 10}).defender_losses[b]) == mean(clash({b: 10}, {a: count}).attacker_losses[b])"
