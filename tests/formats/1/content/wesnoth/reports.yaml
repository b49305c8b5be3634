reports:
  - name: damage by time of day
    description: One strike on an unresisting foe, at night, at dawn or dusk, and by day.
    for: {striker: Side, lawful_bonus: [-25, 0, 25]}
    show: strike(striker, Side(max_hp=1), true, lawful_bonus).damage
  - name: chance to kill
    for: {attacker: Side, defender: Side}
    show: probability(duel(attacker, defender).defender_hp == 0)
  - name: chance to die
    for: {attacker: Side, defender: Side}
    show: probability(duel(attacker, defender).attacker_hp == 0)
  - name: trade
    description: The hit points that the defender loses less those that the attacker does, on average.
    for: {attacker: Side, defender: Side}
    show: defender.hp - mean(duel(attacker, defender).defender_hp) - attacker.hp + mean(duel(attacker, defender).attacker_hp)
