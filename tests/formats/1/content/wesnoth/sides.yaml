# A few units to try, one for each rule. They are modelled on the game's, but their numbers are not checked against it.
Side:
  guessed: {abstract: true, placeholders: [max_hp, terrain_defense, resistance, weapon]}
  spearman: {extends: guessed, max_hp: 36, alignment: lawful, weapon: {damage: 7, strikes: 3, type: pierce, specials: [firststrike]}}
  grunt: {extends: guessed, max_hp: 38, alignment: chaotic, weapon: {damage: 9, strikes: 2, type: blade}}
  troll: {extends: guessed, max_hp: 42, alignment: chaotic, fearless: true, resistance: {blade: 20, pierce: 20}, weapon: {damage: 7, strikes: 2, type: impact}}
  horseman: {extends: guessed, max_hp: 38, alignment: lawful, resistance: {blade: 20, pierce: -20, impact: 30}, weapon: {damage: 9, strikes: 2, type: pierce, specials: [charge]}}
  mage: {extends: guessed, max_hp: 24, alignment: lawful, weapon: {damage: 7, strikes: 3, type: fire, specials: [magical]}}
  marksman: {extends: guessed, max_hp: 47, level: 2, terrain_defense: 60, weapon: {damage: 9, strikes: 4, type: pierce, specials: [marksman]}}
  shaman: {extends: guessed, max_hp: 26, terrain_defense: 60, weapon: {damage: 3, strikes: 2, type: impact, specials: [slow]}}
  ghost: {extends: guessed, max_hp: 18, alignment: chaotic, undrainable: true, terrain_defense: 50, resistance: {blade: 50, pierce: 50, impact: 50}, weapon: {damage: 4, strikes: 3, type: arcane, specials: [drain]}}
  berserker: {extends: guessed, max_hp: 34, terrain_defense: 30, weapon: {damage: 4, strikes: 4, type: blade, specials: [berserk]}}
