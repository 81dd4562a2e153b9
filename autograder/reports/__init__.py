"""Write the outputs of a results directory: CSV tables, pages, course platform files and CI files.

This package only reads. It receives `ReportData`, and has no access to the store.
"""
