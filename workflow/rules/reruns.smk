# What is out of date in ways that Snakemake cannot see. These outputs are forced, as by --forcerun.
# Snakemake offers no hook between building its graph and judging it, so rules call these as input functions.
from snakemake.io import IOFile

from adequa.pipeline.index import index_page
from adequa.pipeline.published import read_published
from adequa.process_settings import pango_loads


def force(*paths):
    if workflow.is_main_process:
        workflow.dag.forcefiles.update(paths)


def rerun_what_is_unrecorded(wildcards):
    """Without its record in .snakemake, an output's params cannot be compared."""
    outputs = layout.outputs(wildcards.study)
    force(*(path for path in outputs if not workflow.persistence.metadata(IOFile(path))))
    return []


def rerun_if_a_table_is_missing(wildcards):
    """Else Snakemake would record that the table had no hash, though a rule then makes it."""
    study = load(wildcards.study)
    if study and not all(map(os.path.exists, study.tables.values())):
        force(*layout.outputs(wildcards.study, until="ingest"))
    return []


def rerun_if_the_report_is_incomplete(wildcards):
    """The report's folder is no output: Snakemake would delete it before a build that may fail."""
    listed = read_published(Path(), wildcards.study)
    if not listed or not listed.is_whole(Path()) or (listed.lacks_pdf and pango_loads()):
        force(f"results/{wildcards.study}/published.json")
    return []


def rerun_if_the_index_is_untrue(wildcards):
    """As when a study was removed."""
    if layout.INDEX.exists() and layout.INDEX.read_bytes() != index_page():
        force(layout.INDEX.as_posix())
    return []
