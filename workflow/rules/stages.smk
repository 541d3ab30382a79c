# Each rule runs the script of its name in ../scripts.
# Content decides what is rebuilt: a stamp holds a hash of all that its stage depends on, and is
# withdrawn before the run when that has changed.
# Later stages have priority, so that the first reports are ready early.


rule ingest:
    """Reads the lab table into tidy observations."""
    input:
        study_and_tables=ancient(STUDIES.files),
    output:
        tidy="results/{study}/tidy.zip",
        stamp="results/{study}/stamps/ingest",
    log:
        "results/{study}/logs/ingest.log",
    conda:
        conda_environment
    resources:
        mem_mb=STUDIES.memory_mb("ingest"),
        runtime=STUDIES.minutes("ingest"),
    params:
        command=stage_command,
    shell:
        "{params.command:q} > {log:q} 2>&1"


rule fit:
    """Fits every candidate model."""
    input:
        tidy="results/{study}/tidy.zip",
        ingested="results/{study}/stamps/ingest",
    output:
        fits="results/{study}/fits.zip",
        stamp="results/{study}/stamps/fit",
    log:
        "results/{study}/logs/fit.log",
    conda:
        conda_environment
    priority: 1
    resources:
        mem_mb=STUDIES.memory_mb("fit"),
        runtime=STUDIES.minutes("fit"),
    params:
        command=stage_command,
    shell:
        "{params.command:q} > {log:q} 2>&1"


rule validate:
    """Tests the candidates and gives the verdicts."""
    input:
        tidy="results/{study}/tidy.zip",
        fits="results/{study}/fits.zip",
        fitted="results/{study}/stamps/fit",
    output:
        results="results/{study}/results.json",
        details="results/{study}/details.zip",
        stamp="results/{study}/stamps/validate",
    log:
        "results/{study}/logs/validate.log",
    conda:
        conda_environment
    priority: 2
    resources:
        mem_mb=STUDIES.memory_mb("validate"),
        runtime=STUDIES.minutes("validate"),
    params:
        command=stage_command,
    shell:
        "{params.command:q} > {log:q} 2>&1"


rule report:
    """Replaces reports/NAME. That is no declared output: Snakemake would delete it before a failed build."""
    input:
        tidy="results/{study}/tidy.zip",
        results="results/{study}/results.json",
        details="results/{study}/details.zip",
        validated="results/{study}/stamps/validate",
    output:
        preview=report(
            "results/{study}/preview.html",
            caption="../report/study.rst",
            category="Studies",
            labels={"study": "{study}"},
        ),
        stamp="results/{study}/stamps/report",
    log:
        "results/{study}/logs/report.log",
    conda:
        conda_environment
    priority: 3
    threads: STUDIES.report_cores
    resources:
        mem_mb=STUDIES.memory_mb("report"),
        runtime=STUDIES.minutes("report"),
    params:
        command=stage_command,
        libraries=pango_from_conda,
    shell:
        "{params.libraries} {params.command:q} > {log:q} 2>&1"


rule refuse:
    """Stands in for the studies that could not be read, so that they fail without stopping the others."""
    output:
        never=REFUSED,
    log:
        "results/.refused.log",
    localrule: True
    conda:
        conda_environment
    params:
        command=refusal_command,
    shell:
        "{params.command:q} > {log:q} 2>&1"
