"""What a teacher knows and the mathematics does not: which columns are subjects, and which marks to doubt."""

from pcalab.gradebook.classes import assign_classes
from pcalab.gradebook.reading import read_table

__all__ = ["assign_classes", "read_table"]
