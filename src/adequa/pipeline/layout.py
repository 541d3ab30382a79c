"""Where things are, in a project and in the installed package."""

from pathlib import Path

STAGES = ("ingest", "fit", "validate", "report")

STUDIES = Path("config/studies")
RESULTS = Path("results")
REPORTS = Path("reports")
INDEX = REPORTS / "index.html"
EDITED = REPORTS / "_edited"
SNAKEMAKE_LOG = RESULTS / ".snakemake.log"
SUFFIXES = (".yaml", ".yml")
MAIN_FILES = ("report.html", "report.pdf", "report.docx", "workings.xlsx", "bundle.zip")

PACKAGE = Path(__file__).parents[1]
# A wheel carries workflow/ and profiles/ inside the package; a checkout has them at its top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
SNAKEFILE = SHIPPED / "workflow/Snakefile"


def script(stage: str) -> Path:
    return SHIPPED / f"workflow/scripts/{stage}.py"


def study_name(path: Path) -> str:
    return path.stem if path.suffix.lower() in SUFFIXES else path.name


def study_files() -> dict[str, list[Path]]:
    """The files of each study name. Hidden files and editors' lock files are not studies."""
    found: dict[str, list[Path]] = {}
    for path in sorted(STUDIES.glob("*"), key=lambda path: (path.stem, path.suffix)):
        if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")):
            found.setdefault(path.stem, []).append(path)
    return found


def work_folder(name: str) -> Path:
    return RESULTS / name


def report_folder(name: str) -> Path:
    return REPORTS / name


def stamp(name: str, stage: str) -> Path:
    return work_folder(name) / "stamps" / stage
