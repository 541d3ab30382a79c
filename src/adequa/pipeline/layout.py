"""Where things are, in a project and in the installed package."""

from pathlib import Path

from adequa.errors import InputError, suggestion
from adequa.study.names import name_fault

STUDIES = Path("config/studies")
RESULTS = Path("results")
REPORTS = Path("reports")
INDEX = REPORTS / "index.html"
RESCUED = REPORTS / "_edited"
SNAKEMAKE_LOG = RESULTS / ".snakemake.log"
MODELS = "models.zip"

# Each stage's outputs in results/NAME, as the rules declare them.
OUTPUTS = {
    "ingest": ("tidy.zip", "ingested.zip"),
    "fit": ("fits.zip",),
    "validate": ("results.json", "details.zip", "guides.zip", MODELS),
    "report": ("preview.html", "published.json"),
}

PACKAGE = Path(__file__).parents[1]
# A wheel carries workflow/ and profiles/ inside the package; a checkout has them at its top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
SNAKEFILE = SHIPPED / "workflow/Snakefile"
PROFILES = SHIPPED / "profiles"


def outputs(name: str, until: str = "report") -> list[str]:
    """A study's outputs, as far as this stage."""
    stages = list(OUTPUTS)[: list(OUTPUTS).index(until) + 1]
    return [(RESULTS / name / file).as_posix() for stage in stages for file in OUTPUTS[stage]]


def lab_sheet(name: str) -> Path:
    """Where `adequa design` writes a study's."""
    return Path("data", f"{name}.xlsx")


def protocols(name: str) -> list[Path]:
    return [Path("protocols", f"{name}.{kind}") for kind in ("html", "pdf")]


def study_files(project: Path) -> list[Path]:
    """Hidden files and editors' lock files are not studies."""
    paths = (project / STUDIES).glob("[!.]*")
    found = [path for path in paths if path.suffix.lower() in (".yaml", ".yml") and path.name[:2] != "~$"]
    return sorted(found, key=lambda path: path.stem)


def study_path(project: Path, name: str) -> Path:
    """From the project's folder. Raises InputError unless there is such a study and its name is sound."""
    paths, folder = study_files(project), STUDIES.as_posix()
    names = [path.stem for path in paths]
    if name not in names:
        raise InputError(f"{folder}: there is no study '{name}'. {suggestion(name, names)}")
    own = paths.pop(names.index(name)).name
    if fault := name_fault(name, [path.stem for path in paths]):
        raise InputError(f"{folder}/{own.encode(errors='replace').decode()}: {fault} Rename the file.")
    return STUDIES / own
