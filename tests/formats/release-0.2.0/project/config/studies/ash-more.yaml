# The study ash, with 3 further mixes.
data: {file: data/ash.xlsx, more: [data/ash-more.xlsx]}
id: Mix

# The results of one mix come from one batch, and count as one mix.
group: Mix
control: Set == 'control'

# The model chosen beforehand.
primary: quadratic-pruned
responses:
  strength-mpa:
    response: Strength (MPa)
    specimens: [Strength 1 (MPa), Strength 2 (MPa)]
    predictors: [w/c, Ash (%), Age (days)]
    models:
      linear: {family: linear, log: [Age (days)]}
      quadratic: {family: quadratic, log: [Age (days)]}
      quadratic-pruned: {family: quadratic, prune: true, log: [Age (days)]}
  slump-mm:
    response: Slump (mm)
    predictors: [w/c, Ash (%)]
    models:
      linear: {family: linear}
      quadratic: {family: quadratic}
      quadratic-pruned: {family: quadratic, prune: true}
alpha: 0.05
formats: [html, bundle]
source: Simulated. No cube was cast or crushed.
date: 2027-01-02

# What was planned, as the protocol's fingerprint fixes it. Leave it as it is. You may change
# the keys above, and the report then lists each change.
plan:
  fingerprint: 1242-5ae4-39c0-3670-aa61-1be9
  kind: optimal
  seed: 1
  limits: {w/c: [0.4, 0.6, 0.01], Ash (%): [0.0, 30.0, 1.0]}
  ages: [7.0, 28.0, 56.0]
  settings: [w/c, Ash (%)]
  mixes:
    M1: [0.6, 0.0]
    M2: [0.5, 15.0]
    M3: [0.6, 30.0]
    M4: [0.55, 0.0]
    M5: [0.45, 7.0]
    M6: [0.4, 0.0]
    M7: [0.55, 8.0]
    M8: [0.5, 15.0]
    M9: [0.6, 15.0]
    M10: [0.6, 30.0]
    M11: [0.4, 0.0]
    M12: [0.55, 23.0]
    M13: [0.6, 0.0]
    M14: [0.45, 23.0]
    M15: [0.4, 30.0]
    M16: [0.4, 30.0]
    M17: [0.5, 0.0]
    M18: [0.45, 15.0]
    M19: [0.4, 15.0]
    M20: [0.5, 30.0]
  controls: [M4, M5, M7, M12, M14, M18]
  analysis:
    id: Mix
    group: Mix
    control: Set == 'control'
    primary: quadratic-pruned
    responses:
      strength-mpa:
        response: Strength (MPa)
        specimens: [Strength 1 (MPa), Strength 2 (MPa)]
        predictors: [w/c, Ash (%), Age (days)]
        models:
          linear: {family: linear, log: [Age (days)]}
          quadratic: {family: quadratic, log: [Age (days)]}
          quadratic-pruned: {family: quadratic, prune: true, log: [Age (days)]}
      slump-mm:
        response: Slump (mm)
        predictors: [w/c, Ash (%)]
        models:
          linear: {family: linear}
          quadratic: {family: quadratic}
          quadratic-pruned: {family: quadratic, prune: true}
    alpha: 0.05

goals:
  most-ash: {maximise: Ash (%), subject_to: [strength-mpa >= 38, slump-mm >= 50], at: {Age (days): 28}}
  mean-40: {target: {strength-mpa: 40}, at: {Age (days): 28}}
  too-strong: {minimise: w/c, subject_to: [strength-mpa >= 90]}
  balanced:
    desirability: {strength-mpa: {maximise: [35, 50]}, slump-mm: {target: [50, 75, 100]}}
    at: {Age (days): 28}
