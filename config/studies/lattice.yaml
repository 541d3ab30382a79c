# The field's usual paper: ten trial mixes carry ten coefficients, so ten control mixes judge the model.
title: Cube strength on a simplex lattice
source: Simulated by examples/simulate_designs.py. These are not measurements.
data: data/lattice-simulated.csv
id: Mix
response: Strength
specimens: [Cube 1, Cube 2, Cube 3]
units: {Strength: MPa}
ratios: {Mix ratio: [water, cement, sand, granite]}
predictors: [water, cement, sand, granite]
control: Set == 'control'
criteria: {margin: 1.0}
models:
  scheffe-linear:
    family: scheffe
    order: linear
    vertices: &corners [[0.45, 1, 1.25, 2.5], [0.5, 1, 2.5, 3], [0.5, 1, 1.75, 4.5], [0.7, 1, 2.5, 4.5]]
  scheffe-quadratic: {family: scheffe, order: quadratic, vertices: *corners}
  osadebe: {family: osadebe}
  ibearugbulem: {family: linear, predictors: [water, sand, granite]}  # cement is always 1
detail: [scheffe-quadratic]  # printed with the lattice's workings, even if another model wins
goals:
  leanest-30:  # the most aggregate to each part of cement that still gives grade 30
    maximise: sand + granite
    subject_to: [Strength >= 30]
