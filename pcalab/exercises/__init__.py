"""The exercises: one checker, and for each lesson its solutions, hints and known mistakes."""
