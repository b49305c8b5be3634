# The game's post gives no stats. These are chosen so that its figures hold.
Unit:
  militia: {attack: 2, health: 20, armour: 0, placeholders: [attack, health, armour]}
  spearman: {attack: 6, health: 48, armour: 25, placeholders: [attack, health, armour]}
  templar: {attack: 20, health: 120, armour: 100, placeholders: [attack, health, armour]}
  knight: {attack: 30, health: 200, armour: 200, placeholders: [attack, health, armour]}
  geared_spearman: {extends: spearman, armour: inherited + 50}
