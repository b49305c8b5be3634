laws:
  - name: the day favours the lawful, and the night the chaotic
    for: &pairs {a: Side, b: Side}
    holds: a.alignment.sign * (strike(a, b, true, 25).damage - strike(a, b, true, -25).damage) >= 0
  - name: the day gives as much as the night takes
    for: {damage: "range(1, 31)", alignment: Alignment}
    holds: >
      sum(strike(Side(max_hp=1, alignment=alignment, weapon=Weapon(damage=damage, strikes=1, type=DamageType.blade)),
      Side(max_hp=1), true, lawful_bonus).damage - damage for lawful_bonus in [-25, 25]) == 0
  - name: the fearless are never the worse for the time of day
    for: {a: Side, b: Side, lawful_bonus: [-25, 25]}
    holds: strike(Side(a, fearless=true), b, true, lawful_bonus).damage >= strike(a, b).damage
  - name: a leader helps the more, the higher it is, and only from above
    for: *pairs
    holds: >
      strike(Side(a, leader_level=a.level + 2), b).damage >= strike(Side(a, leader_level=a.level + 1), b).damage
      >= strike(a, b).damage == strike(Side(a, leader_level=0), b).damage
  - name: resistance helps, but no strike that lands is harmless
    for: {a: Side, b: Side, percent: [-100, 0, 50, 90]}
    where: known(a.weapon) and a.weapon.damage > 0
    holds: >
      strike(a, Side(b, resistance={a.weapon.type: percent})).damage
      >= strike(a, Side(b, resistance={a.weapon.type: percent + 10})).damage > 0
  - name: slow costs a striker at most half, give or take the rounding
    for: *pairs
    holds: strike(a, b).damage >= strike(a, b, slowed=true).damage >= strike(a, b).damage // 2
  - name: cover never makes a hit likelier, and magic ignores it
    for: {a: Side, b: Side, cover: [0, 30, 60, 90]}
    holds: >
      strike(a, Side(b, terrain_defense=cover + 10)).to_hit == strike(a, b).to_hit if a.has(Special.magical)
      else strike(a, Side(b, terrain_defense=cover + 10)).to_hit <= strike(a, Side(b, terrain_defense=cover)).to_hit
  - name: aim is never worse in attack
    for: *pairs
    holds: strike(a, b, true).to_hit >= strike(a, b, false).to_hit
  - name: many small strikes drain no more than one large one
    for: {a: Side, b: Side, removed: "range(1, 4)"}
    holds: 2 * drain(a, b, removed) <= drain(a, b, 2 * removed)

  - name: at most one side dies
    for: &duels  # Berserk duels are left out, being thirty times the work.
      a: "[side for side in Side if not side.has(Special.berserk)]"
      b: "[side for side in Side if not side.has(Special.berserk)]"
    holds: probability(duel(a, b).attacker_hp == 0) + probability(duel(a, b).defender_hp == 0) <= 1
  - name: only drain gains hit points, and never past the maximum
    for: *duels
    holds: >
      probability(duel(Side(a, hp=1 + a.hp // 2), b).attacker_hp > (a.max_hp if a.has(Special.drain) else 1 + a.hp // 2)) == 0
      and probability(duel(b, Side(a, hp=1 + a.hp // 2)).defender_hp > (a.max_hp if a.has(Special.drain) else 1 + a.hp // 2)) == 0
  - name: an unarmed foe costs nothing
    for: *duels
    holds: >
      a.hp <= mean(duel(a, Side(max_hp=b.max_hp)).attacker_hp) <= a.max_hp
      and a.hp <= mean(duel(Side(max_hp=b.max_hp), a).defender_hp) <= a.max_hp
  - name: only a slowing weapon slows
    for: *duels
    where: not a.has(Special.slow) and not b.slowed
    holds: probability(duel(a, b).defender_slowed) == 0 and probability(duel(b, a).attacker_slowed) == 0
  - name: leading never hurts
    description: Unless the weapon is one that works differently in attack.
    for: *duels
    where: not any(side.has(special) for side in [a, b] for special in [Special.charge, Special.marksman, Special.drain])
    holds: probability(duel(a, b).defender_hp == 0) >= probability(duel(b, a).attacker_hp == 0)
