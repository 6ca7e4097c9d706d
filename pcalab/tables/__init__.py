"""A user's own file, in and out."""

from pathlib import Path

from pcalab.tables.reading import Table, read_table
from pcalab.tables.writing import export

SAMPLE = Path(__file__).with_name("simulated_gradebook.csv")

__all__ = ["SAMPLE", "Table", "export", "read_table"]
