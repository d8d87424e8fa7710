"""A verified certificate as a web page, a LaTeX fragment or a drawing."""

from checker.report.api import write_report

__all__ = ["write_report"]
