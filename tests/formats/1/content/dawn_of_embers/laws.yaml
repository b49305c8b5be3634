# What must stay true whatever the units' numbers and the counter matrix become.
laws:
  - name: more armour never hurts
    for: {a: Unit, t: Unit, n: {type: integer, min: 0, max: 12}}
    holds: hit(a, Unit(t, defense=n + 1)).damage <= hit(a, Unit(t, defense=n)).damage
  - name: armour stops no more than its own value
    for: &pairs {a: Unit, t: Unit}
    holds: hit(a, t).damage >= hit(a, Unit(t, defense=0)).damage - t.defense
  - name: more attack never hurts
    for: *pairs
    holds: hit(Unit(a, attack=a.attack + 1), t).damage >= hit(a, t).damage
  - name: the armed always hurt an enemy, and the unarmed never do
    for: *pairs
    holds: (hit(a, t).damage > 0) == (a.attack > 0)
  - name: nobody hurts an ally
    for: *pairs
    holds: hit(a, t, hostile=false).damage == 0
  - name: breaking walls helps, and only against buildings
    for: *pairs
    holds: >
      hit(Unit(a, breaks_walls=true), t).damage >= hit(Unit(a, breaks_walls=false), t).damage if t.role == Role.building
      else hit(Unit(a, breaks_walls=true), t).damage == hit(Unit(a, breaks_walls=false), t).damage

  - name: combat offense helps, and never snowballs
    for: {a: Unit, t: Unit, n: [1, 5, 20]}
    where: hit(a, t).damage > 1
    holds: >
      0 <= hit(a, t, attacker_owner=Player(combat_offense=n + 1)).damage - hit(a, t, attacker_owner=Player(combat_offense=n)).damage
      <= hit(a, t, attacker_owner=Player(combat_offense=1)).damage - hit(a, t).damage
  - name: defense points help, but a quarter always gets through
    for: {a: Unit, t: Unit, n: [1, 5, 20]}
    holds: >
      hit(a, t).damage >= hit(a, t, target_owner=Player(combat_defense=n, building_defense=n)).damage
      >= hit(a, t).damage / 4
  - name: combat defense is not for buildings, nor building defense for units
    for: *pairs
    holds: >
      hit(a, t, target_owner=Player(combat_defense=5) if t.role == Role.building else Player(building_defense=5)).damage
      == hit(a, t).damage
  - name: a Calling's bonus is worth at most as much more attack
    for: *pairs
    holds: >
      hit(a, t).damage <= hit(a, t, attacker_owner=Player(calling=Calling(melee=2, ranged=2, mage=2))).damage
      <= hit(Unit(a, attack=2 * a.attack), t).damage
  - name: a captain helps in attack and in defense
    for: *pairs
    holds: >
      hit(a, t, attacker_statuses=[Status.captains_command]).damage >= hit(a, t).damage
      >= hit(a, t, target_statuses=[Status.captains_command]).damage

  - name: a kill takes enough hits, and none to spare
    for: *pairs
    where: a.attack > 0
    holds: (time_to_kill(a, t).hits - 1) * hit(a, t).damage < t.health <= time_to_kill(a, t).hits * hit(a, t).damage
  - name: one against one, the faster killer wins at that moment
    for: *pairs
    where: a.attack > 0 and (t.attack == 0 or time_to_kill(a, t).seconds < time_to_kill(t, a).seconds)
    holds: fight(a, t).winner == Winner.a and fight(a, t).seconds == time_to_kill(a, t).seconds
  - name: it doesn't matter which side is called a
    for: *pairs
    holds: fight(a, t, 3, 2).a_left == fight(t, a, 2, 3).b_left <= 3
  - name: one more unit never hurts
    for: *pairs
    holds: fight(a, t, 4, 3).a_left >= fight(a, t, 3, 3).a_left and fight(a, t, 4, 3).b_left <= fight(a, t, 3, 3).b_left
  - name: the margin favours the winner
    for: *pairs
    where: equal_cost_fight(a, t, 1000).winner != Winner.unfinished
    holds: (equal_cost_fight(a, t, 1000).margin > 0) == (equal_cost_fight(a, t, 1000).winner == Winner.a)
