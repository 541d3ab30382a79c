# With --sdm conda this supplies Pango, which pip cannot. The stages keep the Python that runs Snakemake,
# since its libraries are the ones that the audit record names.
channels:
  - conda-forge
dependencies:
  - pango
