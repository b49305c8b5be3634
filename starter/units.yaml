# yaml-language-server: $schema=../../schemas/@NAME@.schema.json
DamageType: [slash, pierce]
ArmourClass: [light, heavy]

Unit:
  soldier: {damage_type: slash, armour_class: heavy, attack: 10, defense: 3, health: 60}
  archer: {damage_type: pierce, armour_class: light, attack: 8, health: 40}
  veteran: {extends: soldier, attack: inherited * 120%, placeholders: [attack]}  # A guess, which every tool marks.

counter:  # A pair that isn't listed is 1.
  slash: {light: 1.5}
  pierce: {heavy: 0.75}
