title: Strength by age
data: data/cubes.csv
response: Strength
specimens: [Cube 1, Cube 2]
units: {Strength: MPa}
predictors: [w/c, Ash (%), Age (days)]
factors: [Cement type]
group: Mix
where: "`Age (days)` > 3"
exclude:
  - {row: 8, reason: honeycombed}
control: Set == 'control'
formats: [html, pdf, bundle]
