# Each stays well below 65536, where damage wraps round and more becomes less.
laws:
  - name: only an immunity stops all damage
    for: {move: Type, defender: Type}
    holds: >
      probability(hit(1, 5, 500, 10, Category.physical, move, [], [defender], burned=true, modifiers=[Modifier.reflect]).damage > 0)
      == (1 if chart[move, defender] > 0 else 0)
  - name: a weakness hurts more and a resistance less, by no more than the chart says
    for: {move: Type, defender: Type}
    holds: >
      abs(mean(hit(50, 100, 100, 80, Category.special, move, [], [defender]).damage)
      - chart[move, defender] * mean(hit(50, 100, 100, 80, Category.special, move, [], []).damage)) < 1
  - name: level, attack and power help, and defense hinders
    for: &moves {level: [5, 50, 95], stat: [20, 100, 400], category: Category}
    holds: >
      mean(hit(level, stat, 120, 80, category, Type.fire, [], []).damage)
      <= mean(hit(level, stat, 100, 80, category, Type.fire, [], []).damage)
      <= min(mean(hit(level + 5, stat, 100, 80, category, Type.fire, [], []).damage),
      mean(hit(level, stat + 20, 100, 80, category, Type.fire, [], []).damage),
      mean(hit(level, stat, 100, 90, category, Type.fire, [], []).damage))
  - name: a higher stage is a higher stat
    for: {stat: [1, 20, 100, 400], stage: "range(-6, 6)"}
    holds: 1 <= staged(stat, stage) <= staged(stat, stage + 1)
  - name: rounding never makes a stage and its opposite a gain
    for: {stat: "range(20, 40)", stage: "range(-6, 7)"}
    holds: staged(staged(stat, stage), -stage) <= stat
  - name: a critical hit adds no more than good weather does
    for: *moves
    holds: >
      mean(hit(level, stat, 100, 80, category, Type.fire, [], [], critical=true).damage)
      <= mean(hit(level, stat, 100, 80, category, Type.fire, [], [], weather=Weather.sun).damage)
  - name: the highest roll is under a quarter above the mean
    for: *moves
    holds: >
      probability(hit(level, stat, 20, 80, category, Type.fire, [], []).damage
      < 1.25 * mean(hit(level, stat, 20, 80, category, Type.fire, [], []).damage)) == 1
  - name: a critical hit beats a plain one, whatever the stages
    for: {up: [-6, -1, 0, 1, 6], down: [-6, -1, 0, 1, 6]}
    holds: >
      mean(hit(50, 100, 100, 80, Category.physical, Type.fire, [], [], up, down, critical=true).damage)
      > mean(hit(50, 100, 100, 80, Category.physical, Type.fire, [], [], up, down).damage)
  - name: the attacker's own type helps, but less than a weakness does
    for: *moves
    holds: >
      mean(hit(level, stat, 100, 80, category, Type.fire, [], []).damage)
      < mean(hit(level, stat, 100, 80, category, Type.fire, [Type.fire], []).damage)
      < mean(hit(level, stat, 100, 80, category, Type.fire, [], [Type.grass]).damage)
  - name: fire does best in sun and worst in rain, and sun is worth less than a weakness
    for: *moves
    holds: >
      mean(hit(level, stat, 100, 80, category, Type.fire, [], [], weather=Weather.rain).damage)
      < mean(hit(level, stat, 100, 80, category, Type.fire, [], []).damage)
      < mean(hit(level, stat, 100, 80, category, Type.fire, [], [], weather=Weather.sun).damage)
      < mean(hit(level, stat, 100, 80, category, Type.fire, [], [Type.grass]).damage)
  - name: a burn is as bad as a resistance for a physical move, and nothing to a special one
    for: *moves
    holds: >
      mean(hit(level, stat, 100, 80, category, Type.fire, [], [], burned=true).damage)
      == mean(hit(level, stat, 100, 80, category, Type.fire, [], [Type.water] if category == Category.physical else []).damage)
  - name: a modifier moves damage toward its factor, and no further
    for: {modifier: Modifier, category: Category, critical: boolean, defender: [Type.water, Type.normal, Type.grass]}
    holds: >
      min(1, modifier.factor / 4096) - 2%
      <= mean(hit(100, 300, 100, 80, category, Type.fire, [], [defender], critical=critical, modifiers=[modifier]).damage)
      / mean(hit(100, 300, 100, 80, category, Type.fire, [], [defender], critical=critical).damage)
      <= max(1, modifier.factor / 4096) + 2%
  - name: a knock-out gets likelier with more hits, and less likely with more hit points
    for: {hp: "range(10, 150, 10)", hits: [1, 2, 3]}
    holds: >
      probability(knock_out(50, 100, 100, 80, Category.physical, Type.fire, [], [], defender_hp=hp, max_hits=hits + 1).fainted)
      >= probability(knock_out(50, 100, 100, 80, Category.physical, Type.fire, [], [], defender_hp=hp, max_hits=hits).fainted)
      >= probability(knock_out(50, 100, 100, 80, Category.physical, Type.fire, [], [], defender_hp=hp + 5, max_hits=hits).fainted)
  - name: one hit knocks out when it deals the defender's hit points
    for: {hp: "range(30, 40)"}
    holds: >
      probability(knock_out(50, 100, 100, 80, Category.physical, Type.fire, [], [], defender_hp=hp).hits == 1)
      == probability(hit(50, 100, 100, 80, Category.physical, Type.fire, [], []).damage >= hp)
