"""The report as a LaTeX appendix."""

from adequa.report.formats.latex.files import write

__all__ = ["write"]
