# Each is for a move of power 80 between two level 50 Pokémon whose stats are 100.
reports:
  - name: damage by type
    description: The mean damage, without the same type bonus.
    for: {move: Type, defender: Type}
    show: mean(hit(50, 100, 100, 80, Category.physical, move, [], [defender]).damage)
    better: higher
  - name: damage by stat stage
    for: {attack_stage: "range(-6, 7)", defense_stage: "range(-6, 7)"}
    show: mean(hit(50, 100, 100, 80, Category.physical, Type.normal, [], [Type.normal], attack_stage, defense_stage).damage)
  - name: damage by modifier
    description: A fire move on a defender that resists it, one that is neutral, and one that is weak to it.
    for: {modifier: Modifier, defender: [Type.water, Type.normal, Type.grass]}
    show: mean(hit(50, 100, 100, 80, Category.physical, Type.fire, [], [defender], modifiers=[modifier]).damage)
  - name: chance to knock out
    description: With the same type bonus, by the defender's hit points and the number of hits.
    for: {hp: "range(50, 210, 10)", hits: [1, 2, 3, 4]}
    show: >
      probability(knock_out(50, 100, 100, 80, Category.physical, Type.normal, [Type.normal], [Type.normal],
      defender_hp=hp, max_hits=hits).fainted)
