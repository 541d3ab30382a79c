from adequa.pipeline.rules import REFUSED, Studies

# Locks the project, reads each study and hashes what it depends on.
STUDIES = Studies(
    in_charge=workflow.is_main_process, dry_run=workflow.output_settings.dryrun
)


wildcard_constraints:
    study="[^/]+",
