"""Files that viewers, editors and LaTeX leave in a report folder. They are neither checked nor saved."""

from fnmatch import fnmatchcase

ANYWHERE = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", "~$*", ".~lock.*")
FROM_LATEX = (
    "main.pdf", "*.aux", "*.log", "*.out", "*.toc", "*.lof", "*.lot", "*.bbl", "*.blg", "*.fls",
    "*.fdb_latexmk", "*.synctex.gz", "*.xdv",
)  # fmt: skip


def is_litter(path: str) -> bool:
    *folders, name = path.split("/")
    patterns = ANYWHERE + FROM_LATEX if folders[-1:] == ["latex"] else ANYWHERE
    return any(fnmatchcase(name, pattern) for pattern in patterns)
