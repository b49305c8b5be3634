# Full five-star sets at depth 25, as measured on the wiki's Defense page.
Armour:
  none: {}
  skolver: {defence: {normal: 142, piercing: 125}}
  ancient_plate: {defence: {normal: 301}, saves: false}

Hazard:
  floor_spikes: {deals: piercing}
  brambles: {deals: normal, placeholders: [deals]}
