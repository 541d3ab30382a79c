"""`adequa open`: the project in a browser. Proposing, checking and building are the other packages'."""
