"""Where the results are, and how the tables must be filled down, joined and stacked."""
