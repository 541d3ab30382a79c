"""The report as a Word file."""

from adequa.report.formats.word.package import write

__all__ = ["write"]
