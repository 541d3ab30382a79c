"""Works out a first study for a table. It may guess, since each guess is written down and printed."""
