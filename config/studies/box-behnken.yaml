# A response surface thesis: 17 runs, of which five are at the centre, and three results of each.
title: Metakaolin concrete on a Box–Behnken design
source: Simulated by examples/simulate_box_behnken.py. No cube was cast or crushed.
data: data/box-behnken-simulated.csv
id: Run
replicates: independent  # each run at the centre was mixed on its own
predictors: [w/b ratio, Metakaolin (%), Superplasticiser (%)]

responses:
  strength:
    response: Compressive strength
    specimens: [Cube 1, Cube 2, Cube 3]
    units: {Compressive strength: MPa}
  slump: {response: Slump (mm)}
  absorption: {response: Water absorption (%)}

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
