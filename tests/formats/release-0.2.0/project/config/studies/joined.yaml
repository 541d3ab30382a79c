# A lattice thesis as it is typed: the mixes on one sheet, and three cubes of each on another.
title: Strength of palm bunch ash concrete on a simplex lattice
source: Simulated. No cube was cast or crushed.

data:
  file: data/lattice-sheets-simulated.xlsx
  sheet: 28 days
  fill_down: [Point] # typed beside the first cube only
  join: [{sheet: Mix ratios, by: Point}]

id: Point
group: Point
response: Compressive strength (N/mm2)
predictors: [Water, Cement, Ash, Sand, Granite]
control: >-
  Point == 'C1' or Point == 'C2' or Point == 'C3' or Point == 'C4' or Point == 'C5' or Point == 'C6' or
  Point == 'C7' or Point == 'C8' or Point == 'C9' or Point == 'C10' or Point == 'C11' or Point == 'C12'

models:
  scheffe-linear:
    family: scheffe
    order: linear
    vertices: &corners
      - [0.48, 0.95, 0.05, 1.5, 3.0]
      - [0.54, 0.90, 0.10, 2.2, 3.2]
      - [0.52, 0.80, 0.20, 1.4, 2.6]
      - [0.62, 0.85, 0.15, 1.8, 4.4]
      - [0.66, 0.95, 0.05, 1.6, 3.4]
  scheffe-quadratic: {family: scheffe, order: quadratic, vertices: *corners}
detail: [scheffe-quadratic] # printed with the lattice's workings, even if another model wins
