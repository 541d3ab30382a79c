"""Files that other programs leave in a report folder. They do not alter the report."""

from fnmatch import fnmatchcase

FROM_VIEWERS = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", "~$*", ".~lock.*")
FROM_LATEX = (
    "main.pdf", "*.aux", "*.log", "*.out", "*.toc", "*.lof", "*.lot", "*.bbl", "*.blg", "*.fls",
    "*.fdb_latexmk", "*.synctex.gz", "*.xdv",
)  # fmt: skip


def is_stray(path: str) -> bool:
    *folders, name = path.split("/")
    patterns = FROM_VIEWERS + FROM_LATEX if folders[-1:] == ["latex"] else FROM_VIEWERS
    return any(fnmatchcase(name, pattern) for pattern in patterns)
