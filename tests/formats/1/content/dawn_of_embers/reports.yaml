constants:
  standard_budget: 3600  # What each side spends in an equal cost fight.
placeholders: [standard_budget]

reports:
  - name: damage per hit
    for: {attacker: Unit, target: Unit}
    show: hit(attacker, target).damage
  - name: hits to kill
    for: {attacker: Unit, target: Unit}
    show: time_to_kill(attacker, target).hits
  - name: seconds to kill
    for: {attacker: Unit, target: Unit}
    show: time_to_kill(attacker, target).seconds
  - name: equal cost fight
    description: The share of the budget that a has left standing, or if negative the share that b has.
    for: {a: Unit, b: Unit}
    show: equal_cost_fight(a, b, standard_budget).margin
  - name: equal cost winner
    for: {a: Unit, b: Unit}
    show: equal_cost_fight(a, b, standard_budget).winner
  - name: combat offense against combat defense
    description: A swordsman's hit on a spearman, as each owner spends Discipline points.
    for: {offense: range(11), defense: range(11)}
    show: >
      hit(Unit.swordsman, Unit.spearman,
      attacker_owner=Player(combat_offense=offense), target_owner=Player(combat_defense=defense)).damage
  - name: panel icon
    for: {unit: Unit}
    show: icon(unit).shown
