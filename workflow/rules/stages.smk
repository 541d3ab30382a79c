# Content decides what is rebuilt: `params` hold the hashes of what each stage is made from.
# Later stages have priority, so that the first reports are ready early.


rule ingest:
    """Reads the lab tables into tidy observations."""
    input:
        rerun_what_is_unrecorded,
        rerun_if_a_table_is_missing,
        settings=files_of("settings"),
        tables=files_of("tables"),
    output:
        tidy="results/{study}/tidy.zip",
        ingested="results/{study}/ingested.zip",
    log:
        "results/{study}/logs/ingest.log",
    conda:
        conda_environment
    resources:
        mem_mb=scaled(500, per_mb=20),
        runtime=scaled(2, per_mb=0.05),
    params:
        script=script("ingest"),
        software=software("ingest"),
        study_file=study_file,
        overrides=overrides,
        tables=table_paths,
        content=from_study(analysis_hash),
    shell:
        "{params.script:q} --study={wildcards.study:q} --study_file={params.study_file:q}"
        " --overrides={params.overrides:q} --tables={params.tables:q} --content={params.content}"
        " --tidy={output.tidy:q} --ingested={output.ingested:q} 2> {log:q}"


rule fit:
    """Fits every candidate model."""
    input:
        ingested="results/{study}/ingested.zip",
        tidy="results/{study}/tidy.zip",
    output:
        fits="results/{study}/fits.zip",
    log:
        "results/{study}/logs/fit.log",
    conda:
        conda_environment
    priority: 1
    resources:
        mem_mb=scaled(500, per_mb=30),
        runtime=scaled(5, per_mb=0.2),
    params:
        script=script("fit"),
        software=software("fit"),
    shell:
        "{params.script:q} --study={wildcards.study:q} --ingested={input.ingested:q} --tidy={input.tidy:q}"
        " --fits={output.fits:q} 2> {log:q}"


rule validate:
    """Tests the candidates and gives the verdicts."""
    input:
        ingested="results/{study}/ingested.zip",
        tidy="results/{study}/tidy.zip",
        fits="results/{study}/fits.zip",
    output:
        results="results/{study}/results.json",
        details="results/{study}/details.zip",
        guides="results/{study}/guides.zip",
        models="results/{study}/models.zip",
    log:
        "results/{study}/logs/validate.log",
    conda:
        conda_environment
    priority: 2
    resources:
        mem_mb=scaled(500, per_mb=30),
        runtime=scaled(10, per_mb=0.5),
    params:
        script=script("validate"),
        software=software("validate"),
    shell:
        "{params.script:q} --study={wildcards.study:q} --ingested={input.ingested:q} --tidy={input.tidy:q}"
        " --fits={input.fits:q} --results={output.results:q} --details={output.details:q}"
        " --guides={output.guides:q} --models={output.models:q} 2> {log:q}"


rule report:
    """Replaces the folder reports/NAME, and lists what it put there."""
    input:
        rerun_if_the_report_is_incomplete,
        settings=files_of("settings"),
        styles=files_of("styles"),
        ingested="results/{study}/ingested.zip",
        tidy="results/{study}/tidy.zip",
        results="results/{study}/results.json",
        details="results/{study}/details.zip",
        guides="results/{study}/guides.zip",
    output:
        preview=report(
            "results/{study}/preview.html",
            caption="../report/study.rst",
            category="Studies",
            labels={"study": "{study}"},
        ),
        published="results/{study}/published.json",
    log:
        "results/{study}/logs/report.log",
    conda:
        conda_environment
    priority: 3
    threads: report_threads
    resources:
        mem_mb=scaled(1000, per_mb=30),
        runtime=scaled(5, per_mb=0.2),
    params:
        script=script("report"),
        software=software("report"),
        libraries=pango_from_conda,
        study_file=study_file,
        overrides=lambda wildcards: OVERRIDES,
        content=from_study(files_hash),
        date=os.environ.get("SOURCE_DATE_EPOCH"),
        folder="reports/{study}",
    shell:
        "{params.libraries} {params.script:q} --study={wildcards.study:q} --study_file={params.study_file:q}"
        " --overrides={params.overrides:q} --content={params.content} --ingested={input.ingested:q}"
        " --tidy={input.tidy:q} --results={input.results:q} --details={input.details:q}"
        " --guides={input.guides:q} --cores={threads}"
        " --folder={params.folder:q} --preview={output.preview:q} --published={output.published:q} 2> {log:q}"


rule index:
    """Lists every study with its verdict."""
    input:
        rerun_if_the_index_is_untrue,
        published=[f"results/{study}/published.json" for study in STUDIES],
    output:
        index=update("reports/index.html"),
    log:
        "results/.index.log",
    localrule: True
    conda:
        conda_environment
    params:
        script=script("index"),
    shell:
        "{params.script:q} {output.index:q} 2> {log:q}"
