"""Files in a report folder that its record does not list, and that do not alter the report."""

from fnmatch import fnmatchcase

from adequa.records.files import GIT_ATTRIBUTES

ANYWHERE = (GIT_ATTRIBUTES, ".DS_Store", "._*", "Thumbs.db", "desktop.ini", "~$*", ".~lock.*")
FROM_LATEX = (
    "*.aux", "*.log", "*.out", "*.toc", "*.lof", "*.lot", "*.bbl", "*.blg", "*.fls", "*.fdb_latexmk",
    "*.synctex.gz", "*.xdv",
)  # fmt: skip


def is_stray(path: str) -> bool:
    """No reader opens such a file."""
    *folders, name = path.split("/")
    patterns = ANYWHERE + FROM_LATEX if folders[-1:] == ["latex"] else ANYWHERE
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def is_compiled_report(path: str) -> bool:
    """A reader does open this one."""
    return path.split("/")[-2:] == ["latex", "main.pdf"]
