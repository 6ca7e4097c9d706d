"""A file to a labelled table, and back. This part finds structure, and knows nothing of schools."""

from pathlib import Path

from pcalab.tables.codes import ask_about_codes
from pcalab.tables.findings import Cell, Finding, Stop, WayOn
from pcalab.tables.reading import text_rows
from pcalab.tables.table import Table
from pcalab.tables.writing import as_csv, as_xlsx, class_lists_as_bytes, export, save

SAMPLE = Path(__file__).with_name("simulated_gradebook.csv")

__all__ = ["SAMPLE", "Cell", "Finding", "Stop", "Table", "WayOn", "ask_about_codes", "text_rows"]
__all__ += ["as_csv", "as_xlsx", "class_lists_as_bytes", "export", "save"]
