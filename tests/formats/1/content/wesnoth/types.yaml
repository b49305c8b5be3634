DamageType: [blade, pierce, impact, fire, cold, arcane]
Special: [berserk, charge, drain, firststrike, magical, marksman, slow]
Alignment:
  lawful: {sign: 1}
  neutral: {sign: 0}
  chaotic: {sign: -1}
