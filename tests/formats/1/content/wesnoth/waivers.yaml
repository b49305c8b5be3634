waivers:
  - code: floor-overrides-zero
    name: resistance and slow
    reason: The game has no immunity. Even at 100% resistance, a strike that lands deals 1.
