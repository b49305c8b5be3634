counter:
  melee: {mounted: 1.25}
  ranged: {heavy: 1.3}
  siege: {hull: 1.25}
  fire: {engine: 1.5}
  water: {unarmoured: 1.2}
  earth: {hull: 1.25}
  lightning: {heavy: 1.25}
placeholders: [counter]

# Spearmen and knights are both melee, so no cell can favour spears alone.
Unit:
  spearman: {bonus: 125% if target.role == Role.cavalry else 1, placeholders: [bonus]}
