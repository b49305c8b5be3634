# Today a damage type changes no damage, so every pair is 1. A filled row reads  melee: {light: 1.25}
counter: {}
