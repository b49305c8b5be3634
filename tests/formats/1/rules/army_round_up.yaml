format: 1
title: Army battles, by the old rule
description: Any fraction of a kill is a whole body, so three militia can kill a knight.
base: army.yaml

pipelines:
  bodies:
    stages:
      - name: the remainder
        set: ceil(kills)

examples:
  - {name: damage worth 3 kills 3, run: bodies, given: {kills: 3}, expect: {dead: 3}}
  - {name: so does damage worth 2.5, run: bodies, given: {kills: 2.5}, expect: {dead: 3}}
  - name: three militia kill one of each, and die
    run: clash
    given: {attackers: {militia: 3}, defenders: &city {spearman: 100, templar: 30, knight: 20}}
    expect: {defender_losses: {spearman: 1, templar: 1, knight: 1}, attacker_losses: {militia: 3}}
  - name: twenty such attacks kill twenty of each
    run: waves
    given: {attackers: {militia: 3}, defenders: *city, count: 20}
    expect: {survivors: {spearman: 80, templar: 10, knight: 0}}
