usage:
  mandatory-flags:
    desc: Install adequa beside Snakemake first (see docs/install.md), since the Snakefile imports it.
    flags: --keep-going --rerun-incomplete
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
