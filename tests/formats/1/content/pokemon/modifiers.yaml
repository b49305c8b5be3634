# Factors are in 4096ths, so 2048 halves and 6144 adds half.
Weather:
  none: {}
  sun: {factor: {fire: 6144, water: 2048}}
  rain: {factor: {fire: 2048, water: 6144}}

# Modifiers are chained in this order, which can change the rounding.
Modifier:
  reflect: {factor: 2048, active: category == Category.physical and not critical}
  light_screen: {factor: 2048, active: category == Category.special and not critical}
  neuroforce: {factor: 5120, active: effectiveness > 1}
  sniper: {factor: 6144, active: critical}
  tinted_lens: {factor: 8192, active: effectiveness < 1}
  multiscale: {factor: 2048, active: full_health}
  filter: {factor: 3072, active: effectiveness > 1}
  expert_belt: {factor: 4915, active: effectiveness > 1}
  life_orb: {factor: 5324}
