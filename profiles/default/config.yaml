# Snakemake applies this profile by itself at the top of the checkout.
keep-going: true        # one bad study stops no other
rerun-incomplete: true  # carry on after a kill
show-failed-logs: true  # a failed stage's log holds the message for the user
scheduler: greedy       # the jobs are alike, so a solver has nothing to gain
