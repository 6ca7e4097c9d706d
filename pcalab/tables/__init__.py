"""A user's own file, in and out."""

from pcalab.tables.reading import Table, read_table
from pcalab.tables.writing import export

__all__ = ["Table", "export", "read_table"]
