# One workbook, three results: each is analysed on its own, and one report sums them up.
title: Strength and slump of laterite concrete
source: Simulated by examples/simulate_workbook.py. No cube was cast or crushed.

data:
  file: data/cubes-simulated.xlsx
  sheet: Cubes
  header_row: [4, 5] # "28 days" merged above A, B and C gives "28 days A"; the units are in the next row

id: Mix
ratios:
  Mix ratio (water:cement:sand:laterite:granite): [water, cement, sand, laterite, granite]
predictors: [water, cement, sand, laterite, granite]
control: Set == 'control'

responses:
  strength-7d:
    response: Strength at 7 days
    specimens: [7 days A, 7 days B, 7 days C]
  strength-28d:
    response: Strength at 28 days
    specimens: [28 days A, 28 days B, 28 days C]
  slump:
    response: Slump
    criteria: {ser: 10}

models:
  scheffe:
    family: scheffe
    order: quadratic
    vertices:
      - [0.45, 1, 1.2, 0.2, 2.4]
      - [0.50, 1, 1.9, 0.3, 2.8]
      - [0.55, 1, 1.3, 0.9, 3.2]
      - [0.60, 1, 1.7, 0.4, 4.6]
      - [0.70, 1, 2.0, 0.8, 4.0]
  osadebe: {family: osadebe}
  linear: {family: linear, predictors: [water, sand, laterite, granite]}
  linear-pruned: {family: linear, predictors: [water, sand, laterite, granite], prune: true}

goals:
  most-laterite:
    maximise: laterite
    subject_to: [strength-28d >= 25, slump >= 50]
  balanced:
    desirability:
      strength-28d: {maximise: [20, 35]}
      slump: {target: [50, 75, 100]}
  too-much:  # no mix meets this, and the report says how near one comes
    maximise: slump
    subject_to: [strength-28d >= 40]
