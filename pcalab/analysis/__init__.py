"""A PCA with labels: the tables and charts of a report, missing cells, and how far to trust the result."""

from pcalab.analysis.result import Analysis, analyse

__all__ = ["Analysis", "analyse"]
