# Every damage type is stated. So is each attack and defense that `placeholders` leaves out.
Unit:
  guessed: {abstract: true, placeholders: [role, armour_class, health, cooldown, cost]}
  civilian: {abstract: true, extends: guessed, damage_type: none, attack: 0, placeholders: [attack, defense]}
  mage: {abstract: true, extends: guessed, role: mage, armour_class: unarmoured, is_ranged: true, placeholders: [defense]}

  villager: {extends: civilian, role: villager, armour_class: unarmoured, attack: 3, health: 40, cooldown: 2, cost: 50, placeholders: [attack]}
  trade_cart: {extends: civilian, role: support, armour_class: unarmoured, health: 70, cost: 100}
  fishing_ship: {extends: civilian, role: villager, armour_class: hull, defense: 1, health: 60, cost: 75, placeholders: [defense]}
  trade_ship: {extends: civilian, role: support, armour_class: hull, defense: 2, health: 100, cost: 120, placeholders: [defense]}
  transport_ship: {extends: civilian, role: support, armour_class: hull, defense: 4, health: 150, cost: 125, placeholders: [defense]}

  swordsman: {extends: guessed, role: infantry, damage_type: melee, armour_class: heavy, attack: 14, defense: 6, health: 100, cooldown: 1.5, cost: 90}
  spearman: {extends: guessed, role: infantry, damage_type: melee, armour_class: light, attack: 11, defense: 4, health: 80, cooldown: 1.5, cost: 60, placeholders: [attack]}
  knight: {extends: guessed, role: cavalry, damage_type: melee, armour_class: mounted, attack: 18, defense: 5, health: 170, cooldown: 1.6, cost: 120, placeholders: [defense]}
  lancer: {extends: guessed, role: cavalry, damage_type: melee, armour_class: mounted, attack: 20, defense: 3, health: 130, cooldown: 2, cost: 110, placeholders: [attack, defense]}
  captain: {extends: guessed, role: support, damage_type: melee, armour_class: heavy, attack: 16, defense: 7, health: 180, cooldown: 1.5, cost: 200, placeholders: [attack, defense]}
  warden: {extends: guessed, role: infantry, damage_type: melee, armour_class: heavy, attack: 10, defense: 12, health: 160, cooldown: 2, cost: 150, placeholders: [attack]}

  shortbowman: {extends: guessed, role: ranged, damage_type: ranged, armour_class: light, attack: 9, defense: 1, health: 55, cooldown: 1.2, cost: 45, is_ranged: true, placeholders: [defense]}
  longbowman: {extends: guessed, role: ranged, damage_type: ranged, armour_class: light, attack: 12, defense: 2, health: 65, cooldown: 1.5, cost: 60, is_ranged: true, placeholders: [defense]}
  crossbowman: {extends: guessed, role: ranged, damage_type: ranged, armour_class: light, attack: 19, defense: 3, health: 70, cooldown: 2.4, cost: 80, is_ranged: true, placeholders: [attack, defense]}
  cavalry_archer: {extends: guessed, role: ranged, damage_type: ranged, armour_class: mounted, attack: 12, defense: 2, health: 110, cooldown: 1.3, cost: 100, is_ranged: true, placeholders: [attack, defense]}
  war_galley: {extends: guessed, role: ranged, damage_type: ranged, armour_class: hull, attack: 18, defense: 6, health: 240, cooldown: 2.5, cost: 180, is_ranged: true, placeholders: [attack, defense]}

  battering_ram: {extends: guessed, role: siege, damage_type: siege, armour_class: engine, attack: 8, defense: 10, health: 260, cooldown: 1, cost: 180, can_siege: true}
  catapult: {extends: guessed, role: siege, damage_type: siege, armour_class: engine, attack: 45, defense: 2, health: 120, cooldown: 5, cost: 225, is_ranged: true, can_siege: true, placeholders: [attack, defense]}
  trebuchet: {extends: guessed, role: siege, damage_type: siege, armour_class: engine, attack: 90, defense: 2, health: 140, cooldown: 8, cost: 360, is_ranged: true, can_siege: true, placeholders: [attack, defense]}
  # The one siege unit that the building rule still applies to.
  ballista: {extends: guessed, role: siege, damage_type: siege, armour_class: engine, attack: 25, defense: 3, health: 110, cooldown: 3, cost: 150, is_ranged: true, breaks_walls: false, placeholders: [defense]}
  cannon_ship: {extends: guessed, role: ranged, damage_type: siege, armour_class: hull, attack: 55, defense: 6, health: 280, cooldown: 5, cost: 360, is_ranged: true, can_siege: true, placeholders: [attack, defense]}

  fire_mage: {extends: mage, damage_type: fire, attack: 26, health: 60, cooldown: 2, cost: 120, placeholders: [attack]}
  water_mage: {extends: mage, damage_type: water, attack: 18, defense: 1, health: 75, cooldown: 1.6, cost: 120, placeholders: [attack, defense]}
  earth_mage: {extends: mage, damage_type: earth, attack: 22, defense: 3, health: 85, cooldown: 2.4, cost: 120, placeholders: [attack, defense]}
  lightning_mage: {extends: mage, damage_type: lightning, attack: 36, health: 55, cooldown: 3, cost: 120, placeholders: [attack]}

  # Every building's defense is stated as 0.
  building: {abstract: true, role: building, damage_type: none, armour_class: structure, attack: 0, defense: 0, placeholders: [attack, armour_class, health, cooldown, cost]}
  house: {extends: building, health: 500, cost: 50}
  barracks: {extends: building, health: 1200, cost: 150}
  town_centre: {extends: building, health: 2400, cost: 400}
