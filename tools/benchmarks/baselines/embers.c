/* The hit of embers.py, over the same columns that the batch is given. */
#include <stdbool.h>
#include <stdint.h>

enum { INFANTRY, CAVALRY, RANGED, MAGE, SIEGE, SUPPORT, VILLAGER, BUILDING };

typedef struct {
    int64_t role, damage_type, armour_class, breaks_walls;
    double attack, defense;
} Unit;

typedef struct {
    double melee, ranged, mage, building_factor;
} Calling;

typedef struct {
    const int64_t *unit, *combat_offense, *combat_defense, *building_defense, *calling;
    const bool *commanded;
} Side;

static double at_least(double low, double x) { return x > low ? x : low; }

void hits(int64_t count, const Unit *units, const Calling *callings, const double *counter, int64_t armour_classes,
          const Side *ours, const Side *theirs, double *restrict damages) {
    for (int64_t i = 0; i < count; i++) {
        const Unit *attacker = &units[ours->unit[i]], *target = &units[theirs->unit[i]];
        if (attacker->attack == 0) {
            damages[i] = 0;
            continue;
        }
        double damage = attacker->attack * (1 + 0.05 * ours->combat_offense[i]);
        const Calling *calling = &callings[ours->calling[i]];
        if (attacker->role == INFANTRY || attacker->role == CAVALRY) damage *= calling->melee;
        else if (attacker->role == RANGED) damage *= calling->ranged;
        else if (attacker->role == MAGE) damage *= calling->mage;
        if (ours->commanded[i]) damage *= 1.1;
        damage *= counter[attacker->damage_type * armour_classes + target->armour_class];
        bool is_building = target->role == BUILDING;
        if (is_building && !attacker->breaks_walls) damage *= 0.25;
        damage = at_least(1, damage - target->defense);
        damage *= at_least(0.25, is_building
            ? (1 - 0.1 * theirs->building_defense[i]) * callings[theirs->calling[i]].building_factor
            : 1 - 0.05 * theirs->combat_defense[i]);
        if (theirs->commanded[i]) damage *= 0.9;
        damages[i] = damage;
    }
}
