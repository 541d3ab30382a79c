"""What the Snakemake workflow needs of a project's files, and the function that builds a project with it."""
