laws:
  - name: defence takes something off a hit, but never all
    for: {gross: "range(5, 900, 25)", defence: "range(5, 900, 25)"}
    holds: 0 < net(gross, defence) < gross
  - name: more gross and less defence never deal less
    for: {gross: "range(0, 900, 25)", defence: "range(0, 900, 25)"}
    holds: net(gross + 1, defence) >= net(gross, defence) >= net(gross, defence + 1)

  - name: a hit deals something, less than its gross, and shows less than 1 more
    for: &hits {weapon: Weapon, family: Family, depth: [1, 13, 25]}
    holds: >
      0 < hit(weapon, Monster(family=family), depth).damage < sum(values(knight_attack(weapon, depth, most_levels).packet))
      and 0 <= hit(weapon, Monster(family=family), depth).shown - hit(weapon, Monster(family=family), depth).damage < 1
  - name: a weapon's types share its gross
    for: {weapon: Weapon}
    holds: >
      sum(values(knight_attack(weapon, 25).packet))
      == knight_attack(Weapon(weapon, types=[DamageType.normal]), 25).packet[DamageType.normal]
  - name: gold beats blue, and blue beats gray
    for: {weapon: Weapon, a: Family, b: Family, depth: [1, 25]}
    where: >
      len(weapon.family_bonus) == 0 and hit(weapon, Monster(family=a), depth).colour != hit(weapon, Monster(family=b), depth).colour
      and (hit(weapon, Monster(family=a), depth).colour == HitColour.gold or hit(weapon, Monster(family=b), depth).colour == HitColour.gray)
    holds: hit(weapon, Monster(family=a), depth).damage > hit(weapon, Monster(family=b), depth).damage
  - name: all monsters meet normal damage alike
    for: {monster: Monster}
    holds: hit(Weapon.leviathan_blade, monster, 25).damage == hit(Weapon.leviathan_blade, Monster.zombie, 25).damage
  - name: a level of bonus helps, and no more than the one before
    for: {weapon: Weapon, levels: "range(1, 9)"}
    holds: >
      0 <= sum(values(knight_attack(weapon, 25, levels + 1).packet)) - sum(values(knight_attack(weapon, 25, levels).packet))
      <= sum(values(knight_attack(weapon, 25, levels).packet)) - sum(values(knight_attack(weapon, 25, levels - 1).packet))
  - name: against its family, a family bonus is as good as a global one
    for: *hits
    holds: >
      hit(weapon, Monster(family=family), depth, 0, {family: 2}).damage == hit(weapon, Monster(family=family), depth, 2).damage
      >= hit(weapon, Monster(family=family), depth).damage

  - name: a style changes an attack's types, and not its size
    for: &attacks {family: Family, tier: [1, 2, 3], style: Style, elite: boolean}
    where: style != Style.pure or tier == 3
    holds: sum(values(monster_attack(Monster(family=family), 100, tier, style, elite).packet)) == 100
  - name: below tier 3, an attack is never without normal
    for: *attacks
    where: style != Style.pure and tier < 3
    holds: get(monster_attack(Monster(family=family), 100, tier, style, elite).packet, DamageType.normal, 0) > 0

  - name: a hit never heals, and never costs more health than it deals
    for: &blows {type: DamageType, gross: [0, 5, 45, 130, 700], armour: Armour, health: [10, 45, 60, 200]}
    holds: >
      health >= knight_hit({type: gross}, armour, health).health_left >= health - knight_hit({type: gross}, armour, health).damage
  - name: armour never adds damage
    for: *blows
    holds: "knight_hit({type: gross}, armour, health).damage <= gross"
  - name: between players, health is lost point for point
    for: *blows
    holds: >
      health - knight_hit({type: gross}, armour, health, pvp=true).health_left
      == min(health, knight_hit({type: gross}, armour, health).damage)
  - name: the markers cover the damage, with less than one to spare
    for: *blows
    holds: >
      0 <= sum(values(knight_hit({type: gross}, armour, health).markers)) * bar / 4 - knight_hit({type: gross}, armour, health).damage
      < bar / 4

  - name: healing helps, by no more than its amount, and never past full health
    for: &heals {source: Healing, amount: [0, 30, 500], health: [1, 50, 100]}
    holds: health <= heal(source, amount, health, 100).health_left <= min(100, health + amount)
  - name: the poisoned never gain health, nor lose more than the amount
    for: *heals
    holds: health >= heal(source, amount, health, 100, poisoned=true).health_left >= health - amount
