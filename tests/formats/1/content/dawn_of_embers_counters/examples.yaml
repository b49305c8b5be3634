examples:
  - name: a counter multiplies before armour
    run: hit
    given: {attacker: longbowman, target: swordsman}
    expect: {damage: 12 * 1.3 - 6}
  - name: an unlisted pair is 1
    run: hit
    given: {attacker: swordsman, target: spearman}
    expect: {damage: 10}
  - name: a spearman's own bonus multiplies with the matrix
    run: hit
    given: {attacker: spearman, target: knight}
    expect: {damage: 11 * 1.25 * 125% - 5}
