examples:
  - {name: damage worth 3 always kills 3, run: bodies, given: {kills: 3}, expect: {dead: 3}}
  - name: damage worth 2.5 kills 2, and a third half the time
    run: bodies
    given: {kills: 2.5}
    expect: probability(dead == 2) == 50% and probability(dead == 3) == 50%
  - {name: 2.5 kills average 2.5, run: bodies, given: {kills: 2.5}, expect: mean(dead) == 2.5}
  - {name: exactly a tenth is rolled, run: bodies, given: {kills: 4.1}, expect: mean(dead) == 4.1}
  - {name: less than a tenth is not, run: bodies, given: {kills: 4.09}, expect: {dead: 4}}

  - name: three militia deal 1% of a knight's worth
    expect: "damage_of({Unit.militia: 3}) / Unit.knight.effective_health == 1%"
  - name: three militia die without killing a knight
    run: clash
    given: {attackers: {militia: 3}, defenders: &city {spearman: 100, templar: 30, knight: 20}}
    expect: defender_losses[Unit.knight] == 0 and attacker_losses[Unit.militia] == 3
  - name: twenty such attacks kill no knight
    run: waves
    given: {attackers: {militia: 3}, defenders: *city, count: 20}
    expect: survivors[Unit.knight] == 20
  - name: 300 militia kill 7.87 spearmen on average, and no knight
    run: clash
    given: {attackers: {militia: 300}, defenders: *city}
    expect: abs(mean(defender_losses[Unit.spearman]) - 7.87) < 0.005 and defender_losses[Unit.knight] == 0
  - name: three waves of 13 militia destroy 61.3
    run: waves
    given: {attackers: {militia: 13}, defenders: *city, count: 3}
    expect: abs(mean(destroyed) - 61.3) < 0.05
  - name: and 39 at once destroy 60
    run: waves
    given: {attackers: {militia: 39}, defenders: *city, count: 1}
    expect: {destroyed: 60}

  - name: damage beyond a wiped-out stack passes on
    run: strike
    given: {damage: 1400, army: {militia: 10, knight: 5}}
    expect: {losses: {militia: 10, knight: 2}}
  - name: gear makes a unit harder to kill
    expect: >
      mean(strike(420, {Unit.spearman: 10}).losses[Unit.spearman]) == 7
      and mean(strike(420, {Unit.geared_spearman: 10}).losses[Unit.geared_spearman]) == 5
  - name: both sides strike at once
    run: clash
    given: {attackers: {knight: 2}, defenders: {militia: 3}}
    expect: {defender_losses: {militia: 3}, attacker_losses: {knight: 0}}
  - name: an empty army deals nothing and loses nothing
    run: clash
    given: {attackers: {}, defenders: {knight: 1}}
    expect: {defender_losses: {knight: 0}, attacker_losses: {}}
