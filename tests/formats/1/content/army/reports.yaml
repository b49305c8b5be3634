reports:
  - name: kills by a hundred
    description: How many of a thousand defenders a hundred attackers kill, on average.
    for: {attacker: Unit, defender: Unit}
    show: "mean(clash({attacker: 100}, {defender: 1000}).defender_losses[defender])"
  - name: chance to kill one
    description: The chance that so many militia kill a lone defender.
    for: {militia: [1, 2, 3, 5, 10, 30, 100, 300], defender: Unit}
    show: "probability(clash({Unit.militia: militia}, {defender: 1}).defender_losses[defender] == 1)"
  - name: split attacks
    description: The effective health that militia destroy in a city, on average, when they come in equal waves.
    for: {militia: [6, 12, 36, 120, 300], count: [1, 2, 3]}
    show: >
      mean(waves({Unit.militia: militia // count}, {Unit.spearman: 100, Unit.templar: 30, Unit.knight: 20}, count).destroyed)
