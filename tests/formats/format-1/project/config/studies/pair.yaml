data: {file: data/cubes.csv}
id: Mix
where: "`Age (days)` == 28"
predictors: [w/c, Ash (%)]
responses:
  strength:
    response: Strength
    specimens: [Cube 1, Cube 2]
    models:
      abrams: {family: abrams, predictors: [w/c]}
      feret: {family: feret, predictors: [w/c]}
      logged: {family: terms, terms: ["1 / `w/c`", "`Ash (%)`"], transform: log}
  slump:
    response: Slump (mm)
    alpha: {rule: minimise}
    models:
      surface: {family: quadratic, prune: true}
formats: [html]
