"""Read notebook files: their cells, questions, free responses and saved check results. Part of the shared core."""
