from snakemake.settings.types import DeploymentMethod

from adequa.pipeline.rules import REFUSED, Studies, refusal_command, stage_command

# Locks the project, reads each study, and withdraws the stamps that no longer hold.
STUDIES = Studies(
    in_charge=workflow.is_main_process, dry_run=workflow.output_settings.dryrun
)
WITH_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


wildcard_constraints:
    study="[^/]+",


def conda_environment(wildcards):
    """Named only on request, since Snakemake takes a brace in its full path for a wildcard."""
    return "../envs/adequa.yaml" if WITH_CONDA else None


def pango_from_conda(wildcards, output):
    if not WITH_CONDA:
        return ""
    return 'LD_LIBRARY_PATH="$CONDA_PREFIX/lib" DYLD_FALLBACK_LIBRARY_PATH="$CONDA_PREFIX/lib"'
