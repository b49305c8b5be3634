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
