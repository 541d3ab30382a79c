# The lecture, step by step: F, the multiple correlation, t from extra trials, and dropping a term.
title: A two-level factorial with extra trials
source: Simulated by examples/simulate_designs.py. These are not measurements.
data: data/factorial-simulated.csv
id: Run
response: Strength (MPa)
predictors: [w/c, Curing (°C), Mixing (min)]
extra_trials: [37.9, 37.7, 38.4, 38.0, 37.8]  # five runs at the centre
alpha: 0.05
models:
  all-factors: {family: linear}
  pruned: {family: linear, prune: true}
detail: [all-factors]
