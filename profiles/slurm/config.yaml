# Submits each study to Slurm. `adequa run --slurm` and `snakemake --profile profiles/slurm` use it.
executor: slurm
jobs: 50
retries: 1        # a second attempt gets twice the memory and time
latency-wait: 30  # a shared file system may be slow to show a node's files
# A study's four stages are short, so they share one submission.
groups:
  ingest: study
  fit: study
  validate: study
  report: study
