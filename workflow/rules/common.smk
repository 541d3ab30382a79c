from snakemake.settings.types import DeploymentMethod

from adequa.pipeline.rules import REFUSED, Studies, refusal_command, stage_command

# Locks the project, reads each study, and withdraws the stamps that no longer hold.
STUDIES = Studies(
    in_charge=workflow.is_main_process, dry_run=workflow.output_settings.dryrun
)


wildcard_constraints:
    study="[^/]+",


def pango_from_conda(wildcards, output):
    if DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method:
        return ""
    return 'LD_LIBRARY_PATH="$CONDA_PREFIX/lib" DYLD_FALLBACK_LIBRARY_PATH="$CONDA_PREFIX/lib"'
