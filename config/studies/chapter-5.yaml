# The chapter's worked example at its own level, with the figures that it prints.
title: The worked example of chapter 5
source: O. M. Ibearugbulem, Regression Modelling in Concrete and Material Science, section 5.4.3.
data: data/chapter-5.csv
id: Mix
response: Measured (MPa)
alpha: 0.13  # the chapter's "87%"
models:
  book:
    family: predictions
    column: Predicted (MPa)
    k: 3
    claims:
      ss_regression: "535.54"
      ss_residual: "5.34"
      ss_total: "540.88"
      r2: "0.9901"
      r2_adjusted: "0.9604"
      ser: "2.31"
      f: "33.42"
      f_critical: "31.53"
