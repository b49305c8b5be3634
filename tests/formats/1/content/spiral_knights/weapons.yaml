Weapon:
  # Shard bombs. Their gross is fitted to the values that Eek5 recorded on wiki.spiralknights.com.
  shard_bomb: {abstract: true, types: [piercing]}
  blast:
    extends: shard_bomb
    gross: {1: 23.0, 3: 28.9, 5: 33.5, 7: 42.4, 9: 70.1, 12: 77.7, 14: 86.0, 17: 93.6, 19: 131.4, 22: 173.4, 24: 192.7, 28: 223.7}
  status_shard:
    extends: shard_bomb
    gross: {1: 26.2, 3: 33.2, 5: 38.6, 7: 48.9, 9: 76.6, 12: 87.9, 14: 93.8, 17: 104.8, 19: 147.4, 22: 190.4, 24: 211.6, 28: 245.4}
  pure_shard:
    extends: shard_bomb
    gross: {1: 27.2, 3: 35.2, 5: 43.6, 7: 53.8, 9: 85.9, 12: 96.8, 14: 104.4, 17: 116.6, 19: 161.4, 22: 208.3, 24: 230.6, 28: 266.5}
  # Only the bonus against fiends is stated, and not its size.
  radiant_sun_shards: {extends: pure_shard, family_bonus: {fiend: 2}, placeholders: [types, gross, family_bonus]}

  # A sword's gross is known at depth 25 alone, so its growth is a guess.
  sword: {abstract: true, growth: {1: 12%, 9: 35%, 17: 50%, 25: 100%, 28: 112%}, placeholders: [growth]}
  leviathan_blade: {extends: sword, types: [normal], gross: {25: 334.7}}
  leviathan_blade_finisher: {extends: leviathan_blade, gross: {25: 384.7}}
  leviathan_blade_charge: {extends: leviathan_blade, gross: {25: 502.4}}
  final_flourish: {extends: sword, types: [piercing], gross: {25: 334.7}}
  final_flourish_finisher: {extends: final_flourish, gross: {25: 384.7}}
  final_flourish_charge: {extends: final_flourish, gross: {25: 502.4}}
  combuster: {extends: sword, types: [normal, elemental], gross: {25: 491.1}}
  combuster_finisher: {extends: combuster, gross: {25: 573.4}}
  combuster_charge: {extends: combuster, gross: {25: 773.4}}
  acheron: {extends: sword, types: [normal, shadow], gross: {25: 529.0}}
  acheron_finisher: {extends: acheron, gross: {25: 624.2}}
  acheron_charge: {extends: acheron, gross: {25: 838.7}}
  divine_avenger: {extends: sword, types: [normal, elemental], gross: {25: 529.0}}
  divine_avenger_finisher: {extends: divine_avenger, gross: {25: 624.2}}
  divine_avenger_charge: {extends: divine_avenger, gross: {25: 838.7}}
  gran_faust: {extends: sword, types: [normal, shadow], gross: {25: 529.0}}
  gran_faust_finisher: {extends: gran_faust, gross: {25: 624.2}}
  gran_faust_charge: {extends: gran_faust, gross: {25: 838.7}}
