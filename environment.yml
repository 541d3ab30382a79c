# A complete environment, Pango included. At the top of the checkout: conda env create -f environment.yml
name: adequa
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pango
  - pip
  - pip:  # Snakemake is not on conda-forge
      - -r requirements/run.txt
      - -e .
