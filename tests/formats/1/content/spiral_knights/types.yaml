Colour: [red, yellow, green, purple]
DamageType:
  normal: {colour: red}
  piercing: {colour: yellow}
  elemental: {colour: green}
  shadow: {colour: purple}

HitColour:
  gray: {numbers: small gray}
  blue: {numbers: normal blue}
  gold: {numbers: large brown, stars: true}

Style: [plain, mixed, pure]

Healing:
  mender: {from_another: true}
  silkwing: {from_another: true}
  capsule: {}
  burning: {}
  supercharge: {}
  regeneration: {}
