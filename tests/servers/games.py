"""Rulesets for the tests of compiled files and reloading."""

from tests.core.everywhere import engine_of

# It uses every part of the compiled format.
WHOLE = """
format: 1
title: Everything é
description: A little of it all.
kinds:
  Element: {}
  Gear:
    bonus: {type: number, min: 0, default: 1}
    spare: {type: Gear, optional: true}
  Unit:
    element: Element
    attack: {type: number, min: 0, max: 1000, description: Before armour.}
    power: {type: number, default: self.attack * 2}
    motto: {type: text, default: onward}
    weak_to: {type: set of Element, default: []}
    combo: {type: list of list of integer, min: 0, default: [[1], []]}
    gear: {type: Gear, default: {bonus: 2}}
    against: {type: number, default: 1, takes: {foe: Unit, range: {type: integer, min: 0, optional: true}}}
constants:
  rate: 25%
  doubled: rate * 2
  unread: 3
  curve: {type: map of number to number, default: {-1.5: 0, 10: 2}}
  soak: {type: number, takes: {x: number}, default: x * doubled}
placeholders: [rate]
tables:
  chart: {keys: [Element, integer], min: 0, default: 1}
  rank: {keys: [Element], type: integer, complete: true}
Element: [fire, ice]
Gear:
  sword: {bonus: 3, spare: {extends: sword, spare: null}}
Unit:
  imp: {extends: soldier, attack: 10, weak_to: [ice], placeholders: [attack], gear: sword}
  lord: {extends: imp, attack: inherited * 2, power: inherited + 1, against: inherited + self.attack}
  yeti: {element: ice, attack: 7, motto: "brr\\n", gear: "Gear(Gear.sword, bonus=5)"}
  soldier: {abstract: true, element: fire, against: 2 if foe.element == Element.ice else 1}
chart: {fire: {1: 2, -3: 0.5}}
rank: {fire: 1, ice: 2}
pipelines:
  hit:
    description: One blow.
    inputs:
      a: Unit
      b: {type: Unit, default: a}
      level: {type: integer, min: -5, max: 5, default: 1}
    outputs:
      damage: {type: number, min: 0}
      cry: {type: text, default: onward}
      loot: {type: Gear, optional: true}
    stages:
      - {name: able, require: level != 4, message: no fourth level}
      - {name: base, set: "a.power * a.against(b) * chart[a.element, level] + a.gear.bonus"}
      - {name: weakness, for: e in b.weak_to, when: "rank[e] > 1", add: "interpolate(curve, len(a.combo))"}
      - name: flurry
        repeat: 2
        until: damage > 500
        stages:
          - {name: swing, let: {extra: soak(damage), loot: b.gear.spare}}
          - {name: land, when: chance(rate), add: extra}
      - {name: done, when: level < 0, stop: true}
      - {name: floor, at_least: 1}
examples:
  - {name: a blow, run: hit, given: {a: {extends: soldier, attack: 1}}, expect: {cry: onward}}
  - {name: refused, run: hit, given: {a: imp, level: 4}, refused: fourth}
  - {name: a fact, expect: Unit.lord.attack == 20}
reports:
  - {name: blows, for: {a: Unit, n: [1, 2]}, where: n > 0, show: "mean(hit(a, level=n).damage)", better: higher}
laws:
  - name: power is never negative
    description: Whatever the attack.
    for:
      u: {type: Unit, fields: {attack: {min: 1, max: 1}}}
      xs: {type: list of boolean, max_length: 1}
    holds: u.power >= len(xs) - 1
waivers:
  - {code: unused, name: unread, reason: It is here to be unread.}
"""


def small(factor):
    """A game in which an imp's hit deals `10 * factor`."""
    return f"""
format: 1
kinds: {{Unit: {{attack: number}}}}
Unit: {{imp: {{attack: 10}}}}
pipelines:
  hit:
    inputs: {{attacker: Unit}}
    outputs: {{damage: number}}
    stages: [{{name: attack, set: attacker.attack * {factor}}}]
"""


def compiled(text):
    return engine_of(text).compiled
