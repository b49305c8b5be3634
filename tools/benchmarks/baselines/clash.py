"""An army clash as a server would write it by hand. It draws from the same stream, so its results can be compared."""

from __future__ import annotations

from dataclasses import dataclass

MASK = 2**64 - 1
Army = dict[str, int]


@dataclass(frozen=True)
class Unit:
    attack: float
    toughness: float
    effective_health: float
    deadly_rate: float


class Stream:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def random(self) -> float:
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        return ((z ^ z >> 31) >> 11) * 2.0**-53


def bodies(kills: float, stream: Stream) -> int:
    dead = int(kills + 1e-9)
    remainder = kills - dead
    return dead + 1 if remainder >= 0.1 - 1e-9 and stream.random() < remainder else dead


def strike(units: dict[str, Unit], damage: float, army: Army, stream: Stream) -> Army:
    standing = [name for name, count in army.items() if count > 0]
    rate = 0.0
    while standing:
        rate = damage / sum(army[name] / units[name].toughness for name in standing)
        wiped_out = [name for name in standing if rate > units[name].deadly_rate]
        if not wiped_out:
            break
        damage -= sum(army[name] * units[name].effective_health for name in wiped_out)
        standing = [name for name in standing if name not in wiped_out]
    return {name: bodies(count * min(1.0, rate / units[name].deadly_rate), stream) for name, count in army.items()}


def clash(units: dict[str, Unit], attackers: Army, defenders: Army, seed: int) -> tuple[Army, Army]:
    stream = Stream(seed)
    attack = sum(count * units[name].attack for name, count in attackers.items())
    defence = sum(count * units[name].attack for name, count in defenders.items())
    return strike(units, attack, defenders, stream), strike(units, defence, attackers, stream)
