# A response surface thesis: 17 runs, of which five are at the centre, and three results of each.
title: Metakaolin concrete on a Box–Behnken design
source: Simulated by examples/simulate_box_behnken.py. No cube was cast or crushed.
data: data/box-behnken-simulated.csv
id: Run
predictors: [w/b ratio, Metakaolin (%), Superplasticiser (%)]

responses:
  strength:
    response: Compressive strength
    specimens: [Cube 1, Cube 2, Cube 3]
    units: {Compressive strength: MPa}
  # Each run at the centre was mixed on its own. Its three cubes, above, are still one batch.
  slump: {response: Slump (mm), replicates: independent}
  absorption: {response: Water absorption (%), replicates: independent}

models:
  linear: {family: linear}
  quadratic: {family: quadratic}
  reduced: {family: quadratic, prune: true}

goals:
  balanced:  # strong, workable and dense at once
    desirability:
      strength: {maximise: [40, 55]}
      slump: {target: [75, 100, 125]}
      absorption: {minimise: [3, 5]}
