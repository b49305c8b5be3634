# The game's page names no Callings. These show one of each kind of bonus.
Calling:
  none: {}
  warlord: {melee: 115%, placeholders: [melee]}
  ranger: {ranged: 115%, placeholders: [ranged]}
  archmage: {mage: 120%, placeholders: [mage]}
  mason: {building_factor: 80%, placeholders: [building_factor]}

Status:
  # For units near a captain. Statuses are a set, so two captains don't stack.
  captains_command: {damage_dealt: 110%, damage_taken: 90%}
