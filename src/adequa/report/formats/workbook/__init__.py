"""The data, the tables and the validation as an Excel workbook."""

from adequa.report.formats.workbook.book import write

__all__ = ["write"]
