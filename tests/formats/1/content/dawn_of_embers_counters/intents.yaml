# What the counter matrix is for. Each of these fails while it is empty, and cells alone can meet them all:
#   ruleengine tune dawn_of_embers --overlay intents.yaml --vary counter -o proposal.yaml
laws:
  - name: spearmen beat knights at equal cost
    holds: equal_cost_fight(Unit.spearman, Unit.knight, standard_budget).margin > 0
  - name: knights beat longbowmen, who beat swordsmen, who beat knights
    description: Rock, paper, scissors at equal cost.
    holds: >
      equal_cost_fight(Unit.knight, Unit.longbowman, standard_budget).margin > 0
      and equal_cost_fight(Unit.longbowman, Unit.swordsman, standard_budget).margin > 0
      and equal_cost_fight(Unit.swordsman, Unit.knight, standard_budget).margin > 0
  - name: lightning mages beat wardens at equal cost
    holds: equal_cost_fight(Unit.lightning_mage, Unit.warden, standard_budget).margin > 0
  - name: water mages beat fire mages at equal cost
    holds: equal_cost_fight(Unit.water_mage, Unit.fire_mage, standard_budget).margin > 0
  - name: a fire mage burns a battering ram in ten hits
    holds: time_to_kill(Unit.fire_mage, Unit.battering_ram).hits <= 10
  - name: a cannon ship sinks a war galley in four shots
    holds: time_to_kill(Unit.cannon_ship, Unit.war_galley).hits <= 4
