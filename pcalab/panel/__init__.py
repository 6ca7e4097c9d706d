"""Lesson 11's form: from the reader's own file to charts and class lists."""

from pcalab.panel.form import Panel

__all__ = ["Panel"]
