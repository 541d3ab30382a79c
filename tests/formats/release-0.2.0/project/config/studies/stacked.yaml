# A table of replacement by age. Its four ages are stacked, so that one model covers them all.
title: Strength of rice husk ash concrete by replacement and age
source: Simulated. No cube was cast or crushed.

data:
  file: data/replacement-simulated.xlsx
  words: {RHA (%): {Control: 0}}
  stack:
    by: Age (days)
    into: [Cube 1, Cube 2, Cube 3]
    parts:
      7: {columns: [7 days Cube 1, 7 days Cube 2, 7 days Cube 3]}
      14: {columns: [14 days Cube 1, 14 days Cube 2, 14 days Cube 3]}
      28: {columns: [28 days Cube 1, 28 days Cube 2, 28 days Cube 3]}
      56: {columns: [56 days Cube 1, 56 days Cube 2, 56 days Cube 3]}

response: Compressive strength
specimens: [Cube 1, Cube 2, Cube 3]
units: {Compressive strength: N/mm2}
predictors: [RHA (%), Age (days)]
baseline: "`RHA (%)` == 0"

goals:
  strongest: {maximise: Compressive strength, at: {Age (days): 28}}
  most-ash:  # how much cement can be replaced in grade 25
    maximise: RHA (%)
    subject_to: [Compressive strength >= 25]
    at: {Age (days): 28}

models:
  surface: {family: quadratic, log: [Age (days)]}
  weighted: {family: quadratic, weights: 1 / `Age (days)`, batch_effect: false}
