# yaml-language-server: $schema=../../schemas/@NAME@.schema.json
# `ruleengine check` keeps the examples and laws true. `ruleengine table` and `diff` show the reports.
examples:
  - name: armour comes off every hit
    run: hit
    given: {attacker: soldier, target: soldier}
    expect: {damage: 7}

reports:
  - name: damage per hit
    for: {attacker: Unit, target: Unit}
    show: hit(attacker, target).damage
  - name: hits to kill
    for: {attacker: Unit, target: Unit}
    show: ceil(target.health / hit(attacker, target).damage)

laws:
  - name: nobody falls to one hit
    for: {attacker: Unit, target: Unit, charging: boolean}
    holds: hit(attacker, target, charging).damage < target.health
