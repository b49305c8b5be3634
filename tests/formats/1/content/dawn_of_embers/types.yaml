DamageType: [none, melee, ranged, siege, fire, water, earth, lightning]
Role: [infantry, cavalry, ranged, mage, siege, support, villager, building]
Icon: [siege, ranged, melee]
Winner: [a, b, draw, unfinished]

# A proposal. The game has no armour classes yet.
ArmourClass: [unarmoured, light, heavy, mounted, engine, hull, structure]
