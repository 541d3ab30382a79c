"""A fitted model as a record that predicts on its own, with intervals and its valid region."""
