"""Where things are, in a project and in the installed package."""

from pathlib import Path

STUDIES = Path("config/studies")
RESULTS = Path("results")
REPORTS = Path("reports")
INDEX = REPORTS / "index.html"
RESCUED = REPORTS / "_edited"
SNAKEMAKE_LOG = RESULTS / ".snakemake.log"

# Each stage's outputs in results/NAME, as the rules declare them.
OUTPUTS = {
    "ingest": ("tidy.zip", "ingested.zip"),
    "fit": ("fits.zip",),
    "validate": ("results.json", "details.zip"),
    "report": ("preview.html", "published.json"),
}

PACKAGE = Path(__file__).parents[1]
# A wheel carries workflow/ and profiles/ inside the package; a checkout has them at its top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
SNAKEFILE = SHIPPED / "workflow/Snakefile"
PROFILES = SHIPPED / "profiles"


def failure_file(name: str) -> Path:
    """Left by the study's last job, if that failed."""
    return RESULTS / name / "logs/failure.json"


def outputs(name: str, until: str = "report") -> list[str]:
    """A study's outputs, as far as this stage."""
    stages = list(OUTPUTS)[: list(OUTPUTS).index(until) + 1]
    return [(RESULTS / name / file).as_posix() for stage in stages for file in OUTPUTS[stage]]
