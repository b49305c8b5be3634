Family:
  slime: {deals: piercing}
  beast: {deals: piercing}
  gremlin: {deals: elemental}
  construct: {deals: elemental}
  fiend: {deals: shadow}
  undead: {deals: shadow}

# Unlisted pairs are neutral, and so is normal damage against every family.
matchup:
  slime: {shadow: weak, piercing: resistant}
  beast: {piercing: weak, elemental: resistant}
  gremlin: {shadow: weak, elemental: resistant}
  construct: {elemental: weak, piercing: resistant}
  fiend: {piercing: weak, shadow: resistant}
  undead: {elemental: weak, shadow: resistant}

# That neutral is twice weak is measured (the wiki's Defense page). The 700 and the curve are fitted.
Matchup:
  weak: {colour: gold, defence: weak}
  neutral: {colour: blue, defence: 2 * weak}
  resistant: {colour: gray, defence: 2 * weak + 700}
constants:
  weak_defence: {1: 4.8, 3: 8.8, 5: 11.1, 7: 16.3, 9: 20.3, 12: 26.4, 14: 31.2, 17: 38.1, 19: 44.8, 22: 57.7, 24: 65.1, 28: 81.0}

Monster:
  jelly_cube: {family: slime}
  ice_cube: {family: slime}
  blast_cube: {family: slime}
  glop_drop: {family: slime}
  royal_mini: {family: slime}
  oiler: {family: slime, heals_by: burning}
  quicksilver: {family: slime, heals_by: supercharge}
  wolver: {family: beast}
  alpha_wolver: {family: beast}
  chromalisk: {family: beast}
  dust_bunny: {family: beast}
  snarbolax: {family: beast}
  thwacker: {family: gremlin, heals_by: capsule}
  knocker: {family: gremlin, heals_by: capsule}
  mortafire: {family: gremlin, heals_by: capsule}
  gremlin_mender: {family: gremlin, heals_by: mender}
  gun_puppy: {family: construct}
  lumber: {family: construct}
  mecha_knight: {family: construct}
  retrode: {family: construct}
  scuttlebot: {family: construct}
  tortodrone: {family: construct}
  devilite: {family: fiend}
  gorgo: {family: fiend}
  greaver: {family: fiend}
  trojan: {family: fiend}
  silkwing: {family: fiend, heals_by: silkwing}
  zombie: {family: undead}
  scarab: {family: undead}
  gourdling: {family: undead}
  spookat: {family: undead}
  howlitzer: {family: undead}
